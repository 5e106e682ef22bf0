import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { button, card, confirm, field, fill, follow, gone, inspect, link, press, see, titled, visit, watchOperations } from "../pages.ts";
import { phones, Server } from "../server.ts";

const width = 1280;

test("the site's team in the console", async (t) => {
  const server = await Server.start(t, ["--demo", "--rate-limits=false"]);
  const shop = await server.shop();

  await t.test("each role is offered its own screens, and another's asks the server for nothing", async (t) => {
    const menus: [string, string, string][] = [
      [phones.reader, "", "team"],
      [phones.cashier, "Till", `shops/${shop}/sales`],
      [phones.manager, "Till, Sales, Orders, Deals, Reviews, Shop page, Staff", `shops/${await server.shop("Red Stove")}/orders`],
      [phones.moderator, "Reports, Latest blogs, Suspensions", "orders"],
      [phones.cataloguer, "Requests, Duplicates, Shops, New shop, Types", "reports"],
      [phones.support, "People, Orders", "ledger"],
      [phones.finance, "Orders, Sales, Owed, Ledger", "acts"],
    ];
    for (const [phone, menu, forbidden] of menus) {
      const page = await visit(t, server, "/console/join", { phone, width });
      await link(page, "Open the app").waitFor();
      assert.equal((await page.locator("nav a").allTextContents()).slice(0, -2).join(", "), menu);
      const operations = watchOperations(page);
      await page.goto(`/console/${forbidden}`);
      await titled(page, "No access").waitFor();
      assert.deepEqual(operations, ["Shell"]);
      await page.context().close();
    }
    const ledger = async (phone: string) => {
      const headers = { Authorization: `Bearer ${await server.signIn(phone)}` };
      return (await fetch(`${server.root}/ledger.csv?from=2030-01-01&to=2030-01-02`, { headers })).status;
    };
    assert.deepEqual([await ledger(phones.manager), await ledger(phones.support), await ledger(phones.finance)], [403, 403, 200]);
  });

  await t.test("two moderators work one queue, by keyboard too", async (t) => {
    const [author, reader] = [await server.signIn("13900000001"), await server.signIn(phones.reader)];
    const blog = await server.publish(author, "Harmless");
    await server.ask(reader, `mutation { report(id: "${blog}", reason: OTHER) { userErrors { code } } }`);
    const page = await visit(t, server, "/console/", { phone: phones.moderator, width });
    const late = await visit(t, server, "/console/reports", { phone: phones.admin, width });
    await card(late, "Harmless").waitFor();
    await card(page, "Cheap watches!").getByText("An advert under a review.").waitFor();

    const current = page.locator("article[aria-current=true]");
    if (!(await current.textContent())?.includes("Harmless")) await page.keyboard.press("j");
    await see(current, "Harmless");
    await page.keyboard.press("d");
    await field(page, "Reason").press("Enter");
    await gone(card(page, "Harmless"));
    await page.keyboard.press("u");
    await field(page, "Reason, which its author is told").fill("An advert");
    await page.keyboard.press("Enter");
    await see(page, "No reports");

    await confirm(card(late, "Harmless"), "Uphold", { "Reason, which its author is told": "Too late" });
    await see(late, "That has changed meanwhile, so nothing was done.");
    assert.equal((await server.ask("", `{ blog(id: "${blog}") { title } }`)).title, "Harmless");

    await server.publish(author, "Rude");
    await follow(page, "Latest blogs");
    await confirm(card(page, "Rude"), "Remove", { "Reason, which its author is told": "No insults" });
    await gone(card(page, "Rude"));
    await confirm(card(page, "Harmless"), "Suspend", { Reason: "Second time" });
    const told = await visit(t, server, "/app/messages", { phone: "13900000001" });
    for (const text of ["Your account is suspended until", "Reason: No insults", "Reason: Second time"]) await see(told, text);

    await follow(page, "Suspensions");
    await fill(page, { Nickname: (await server.ask(author, "{ viewer { user { nickname } } }")).user.nickname });
    await press(page, "Find");
    await press(page, "Lift the suspension");
    await button(page, "Suspend").waitFor();
  });

  await t.test("the catalogue judges requests, merges duplicates, and keeps shops and types", async (t) => {
    const page = await visit(t, server, "/console/", { phone: phones.cataloguer, width });
    const correction = card(page, "The sign on the door");
    await correction.waitFor();
    assert.deepEqual(await correction.getByRole("cell").allTextContents(), ["Opening hours", "Mo-Su 06:30-21:00", "Mo-Su 06:30-23:30"]);
    await confirm(correction, "Approve");
    await confirm(card(page, "Archway Wontons"), "Approve");
    await confirm(card(page, "My family runs it"), "Reject", { "Reason, which its author is told": "Nobody answered" });
    await see(page, "No requests");
    const claimant = await visit(t, server, "/app/me/requests", { phone: "13800000013" });
    await see(claimant, "Reason: Nobody answered");

    await follow(page, "Duplicates");
    await page.getByRole("region", { name: "Map" }).getByText("B").waitFor();
    await confirm(page, "Keep A");
    await see(page, "No two shops look alike.");

    await follow(page, "Types");
    await confirm(page, "New type", { Name: "Congee" });
    await confirm(page.getByRole("row", { name: "Congee" }), "Edit", { Name: "Porridge" });
    await follow(page, "New shop");
    await fill(page, { Name: "Corner Congee" });
    await field(page, "Type").selectOption("Porridge");
    await page.getByRole("region", { name: "Map" }).click();
    await press(page, "Save");
    await titled(page, "Shop page").waitFor();
    await follow(page, "Types");
    await press(page.getByRole("row", { name: "Porridge" }), "Delete");
    await field(page, "Move its shops to").selectOption("面食 Noodles");
    await press(page.getByRole("dialog"), "Delete");
    await gone(page.getByRole("row", { name: "Porridge" }));

    await follow(page, "Shops");
    await fill(page, { "Name or address": "archway" });
    await press(page, "Find");
    await follow(page, "桥洞馄饨 Archway Wontons");
    await confirm(page, "Close the shop for good");
    await follow(page, "See it in the app");
    await see(page, "Closed for good");
    await page.goto("/console/shops");
    await press(page, "Closed for good");
    await follow(page, "桥洞馄饨 Archway Wontons");
    await button(page, "Reopen the shop").waitFor();
  });

  await t.test("support refunds an order and moves its buyer, and finance books it", async (t) => {
    const order = await server.paidOrder(await server.signIn("13900000002"));
    const buyer = await visit(t, server, `/app/orders/${order.id}`, { phone: "13900000002" });
    const page = await visit(t, server, "/console/", { phone: phones.support, width });
    await follow(page, "Orders");
    await fill(page, { "Order number": order.number.toLowerCase() });
    await press(page, "Find");
    await gone(page.getByRole("article").nth(1));
    await confirm(card(page, order.number), "Start a refund");
    await buyer.getByRole("status").getByText("Refund on its way").waitFor();

    const books = await visit(t, server, "/console/", { phone: phones.finance, width });
    await link(books.getByRole("region", { name: "By shop" }), "桥头面馆 Bridge Noodles").waitFor();
    await follow(books, "Owed");
    await confirm(card(books, order.number), "Mark as refunded");
    await see(books, "Nothing is owed.");
    await press(books, "Failed refunds");
    await see(books, "No refund is failing.");
    await follow(books, "Ledger");
    const [file] = await Promise.all([books.waitForEvent("download"), press(books, "Download CSV")]);
    const lines = readFileSync(await file.path(), "utf8").split("\n").filter((line) => line.includes(order.number));
    assert.deepEqual(lines.map((line) => /PAID|REFUNDED/.exec(line)?.[0]), ["PAID", "REFUNDED"]);

    await follow(page, "People");
    await fill(page, { Phone: "139 0000 0002" });
    await press(page, "Find");
    await card(page, order.number).waitFor();
    await inspect(page, "console-people");
    await confirm(page, "Move to a new phone", { "New phone": "13900000003", "How do you know that it is them?": "A receipt" });
    await see(buyer, "Your session has ended.");
    const moved = await visit(t, server, "/app/orders", { phone: "13900000003" });
    await card(moved, "Refunded").waitFor();
  });

  await t.test("an admin sees what a launch lacks, gives and takes a role, and reads the record", async (t) => {
    const hired = await visit(t, server, "/app/", { phone: "13900000004", width });
    const page = await visit(t, server, "/console/", { phone: phones.admin, width });
    await card(page, "Login codes are texted").getByRole("img", { name: "To do" }).waitFor();
    await card(page, "There are shops").getByRole("img", { name: "Done" }).waitFor();

    await follow(page, "Team");
    await press(page, "Add a person");
    await fill(page, { Phone: "13900000005" });
    await page.getByLabel("Finance").check();
    await press(page, "Save");
    await see(page, "That phone has no account.");
    await fill(page, { Phone: "13900000004" });
    await press(page, "Save");
    await card(page, "user_").waitFor();
    await hired.goto("/console/");
    await titled(hired, "By shop").waitFor();

    await press(page, "Add a person");
    await fill(page, { Phone: "13900000004" });
    await page.getByLabel("Moderator").check();
    await press(page, "Save");
    await see(card(page, "user_"), "Moderator");
    await see(card(page, "user_"), "Finance");

    await press(card(page, "user_"), "Change roles");
    await page.getByLabel("Moderator").uncheck();
    await page.getByLabel("Finance").uncheck();
    await press(page, "Save");
    await gone(card(page, "user_"));
    await follow(hired, "Ledger");
    await see(hired, "You are not allowed to do this.");

    await follow(page, "Record of acts");
    await page.getByRole("row", { name: /town_office Set roles user_/ }).nth(1).waitFor();
    await follow(page, "Visitors");
    await page.locator(".totals dd", { hasText: /^[1-9]/ }).first().waitFor();
  });
});
