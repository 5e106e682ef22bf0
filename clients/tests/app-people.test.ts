import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { button, card, confirm, field, fill, follow, gone, link, photo, press, see, signIn, titled, visit } from "../pages.ts";
import { Relay } from "../relay.ts";
import { phones, Server } from "../server.ts";

test("a person in the app", async (t) => {
  // One phone gets several codes here, and a person would wait a minute between them.
  const server = await Server.start(t, ["--demo", "--rate-limits=false"]);
  const shop = await server.shop();
  const friend = await server.signIn(phones.friend);
  const friendId = (await server.ask(friend, "{ viewer { user { id } } }")).user.id;

  await t.test("writes a review whose draft outlives a reload and a lost answer, edits it and deletes it", async (t) => {
    const relay = await Relay.start(t, server.root);
    const page = await visit(t, server, `/app/shops/${shop}`, { through: relay.root });
    await follow(page, "Write a review");
    await signIn(page, "139 0000 0001");
    await fill(page, { Title: "Eel for breakfast", Text: "Come early." });
    await press(page, "Publish");
    await see(page, "Choose how many stars.");
    await page.getByLabel("4 stars").locator("+ label").click();

    const picker = page.locator("input[type=file]");
    await picker.setInputFiles({ name: "notes.png", mimeType: "image/png", buffer: Buffer.from("no picture") });
    await see(page, "Choose a JPEG, PNG or WebP picture");
    const answered = relay.delayAnswers();
    await picker.setInputFiles(await photo(page));
    await answered;
    await page.getByRole("progressbar", { name: "Uploading" }).waitFor({ state: "attached" });
    relay.restore();
    await button(page, "Remove photo 1").waitFor();

    await page.reload();
    await button(page, "Remove photo 1").waitFor();
    const stored = relay.delayAnswers();
    await press(page, "Publish");
    await stored;
    relay.cut();
    await see(page, "The server does not answer.");
    relay.restore();
    await press(page, "Publish");
    await link(page, "Photo 1").waitFor();
    await page.getByRole("img", { name: "4 stars" }).first().waitFor();
    assert.equal((await server.ask("", `{ searchBlogs(query: "eel for breakfast") { edges { cursor } } }`)).edges.length, 1);

    await follow(page, "Edit");
    await fill(page, { Title: "Eel for nobody" });
    await confirm(page, "Discard draft");
    assert.equal(await page.getByLabel("Title").inputValue(), "Eel for breakfast");
    await fill(page, { Title: "Eel for lunch" });
    await press(page, "Save");
    await titled(page, "Eel for lunch").waitFor();
    await confirm(page, "Delete");
    await see(page, "Nothing here yet");
  });

  await t.test("likes, comments and replies, and the author's badge counts it live", async (t) => {
    const path = `/app/blogs/${await server.publish(friend, "A new place")}`;
    await server.ask(friend, "mutation { markNotificationsRead { userErrors { code } } }");
    const author = await visit(t, server, "/app/me", { phone: phones.friend });
    await press(author, "Check in");
    await see(author, "1 day in a row");

    const page = await visit(t, server, path, { phone: phones.reader });
    await press(page, "Like, 0 so far");
    await link(page, "Liked by just_arrived").waitFor();
    await fill(page, { "Your comment": "Where is it?" });
    await press(page, "Send");
    await card(page, "Where is it?").waitFor();

    await follow(author, /^Messages ?2$/);
    await see(author, "just_arrived liked your blog");
    await link(author, "Messages").waitFor();
    await follow(author, "just_arrived commented on your blog");
    await confirm(card(author, "Where is it?"), "Reply", { "to just_arrived": "By the bridge." });
    await follow(page, /^Messages ?\d+$/);
    await follow(page, "noodle_scout replied to you");
    await confirm(card(page, "Where is it?"), "Delete");
    await titled(page, "1 comment").waitFor();

    await follow(page, "Me");
    await follow(page, "My blogs and fans");
    await press(page, "Liked");
    await card(page, "A new place").waitFor();
  });

  await t.test("is offered people to follow, sees fans and common follows, reports and blocks", async (t) => {
    const page = await visit(t, server, "/app/feed", { phone: "13900000002" });
    await see(page, "Blogs by the people you follow will appear here.");
    for (const name of ["noodle_scout", "夜宵巡逻"]) await press(page.locator("section article", { hasText: name }), "Follow");
    await card(page, "A new place").waitFor();

    await page.goto(`/app/people/${friendId}`);
    await press(page, "In common");
    await card(page, "夜宵巡逻").waitFor();
    await press(page, "Fans");
    await card(page, "just_arrived").waitFor();
    const { id } = (await server.ask(await server.signIn("13900000002"), "{ viewer { user { id } } }")).user;
    await server.ask(friend, `mutation { followUsers(ids: ["${id}"]) { users { id } } }`);
    await page.reload();
    await button(page, "Mutual").waitFor();

    await confirm(page, "Report", { Note: "Too many noodles" });
    await see(page, "The moderators have been told.");
    await confirm(page, "Block");
    await button(page, "Unblock").waitFor();
    await page.goto("/app/me/blocked");
    await press(card(page, "noodle_scout"), "Unblock");
    await see(page, "You have blocked nobody.");
  });

  await t.test("saves a shop, corrects it, claims it, and adds a missing one", async (t) => {
    const page = await visit(t, server, `/app/shops/${await server.shop("Red Stove")}`, { phone: phones.reader });
    await press(page, "Save shop");
    await confirm(page, "This is my shop", { "How can we tell that it is yours?": "Ring me there." });
    await follow(page, "Correct this");
    await press(page, "Send");
    await see(page, "You have changed nothing.");
    await fill(page, { "Price for one (CNY)": "¥ 99,5" });
    await press(page, "Send");
    await follow(page, "Add a missing shop");
    await fill(page, { Name: "Corner Congee" });
    await press(page, "Use the middle of the map");
    await press(page, "Send");
    for (const kind of ["New shop", "Correction", "Claim"]) await card(page, kind).getByText("Waiting").waitFor();
    const { shopRequests } = await server.ask(await server.signIn(phones.reader), "{ viewer { shopRequests { edges { node { changes { field to } } } } } }");
    assert.deepEqual(shopRequests.edges[1].node.changes, [{ field: "averagePrice", to: "9950" }]);
    await page.goto("/app/me/saved");
    await card(page, "Red Stove").waitFor();
  });

  await t.test("edits their profile, changes phone, exports their data and leaves", async (t) => {
    const page = await visit(t, server, "/app/me/profile", { phone: "13900000003" });
    await fill(page, { Nickname: "passing_through", City: "Hangzhou" });
    await page.locator("input[type=file]").setInputFiles(await photo(page));
    await button(page, "Remove photo 1").waitFor();
    await press(page, "Save");
    await see(page, "Your changes have been saved.");
    await follow(page, "Me");
    await titled(page, "passing_through").waitFor();

    await follow(page, "Phone and data");
    const dialog = page.getByRole("dialog");
    const sendCodes = async () => {
      await dialog.waitFor();
      for (const [i, send] of (await button(dialog, /Send code|Again in/).all()).entries()) {
        await send.click();
        await dialog.getByText("The server filled in the code.").nth(i).waitFor();
      }
      await dialog.locator("[type=submit]").click();
      await gone(dialog);
    };
    await press(page, "Change phone");
    await field(dialog, "New phone").fill("139-0000-0004");
    await sendCodes();
    await see(page, "+8613900000004");

    await press(page, "Export my data");
    const [archive] = await Promise.all([page.waitForEvent("download"), follow(page, "Download")]);
    assert.equal(readFileSync(await archive.path()).toString("latin1", 0, 2), "PK");

    await press(page, "Delete my account");
    await sendCodes();
    await see(page, "Your account has been deleted.");
    assert.deepEqual((await server.ask("", `{ searchUsers(query: "passing_through") { edges { cursor } } }`)).edges, []);
  });

  await t.test("counts down to a sale, races for it, pays and asks for the money back", async (t) => {
    const [page, rival] = [await visit(t, server, "/app/", { phone: phones.reader }), await visit(t, server, "/app/", { phone: phones.friend })];
    const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
    const seckill = `{stock: 1, beginsAt: "${inSeconds(5)}", endsAt: "${inSeconds(3600)}"}`;
    const create = `mutation { createVoucher(input: {shopId: "${shop}", title: "The last bowl", price: 990, faceValue: 3000, seckill: ${seckill}}) { voucher { id } } }`;
    const path = `/app/deals/${(await server.ask(await server.signIn(phones.manager), create)).voucher.id}`;
    await rival.goto(path);
    await see(rival, "Opens in");
    await page.goto(path);
    await button(page, "Grab it").waitFor();
    await press(rival, "Grab it");
    await see(rival, "Time left to pay");
    await press(page, "Grab it");
    await press(page, "Remind me");
    await button(page, "You will get a message").waitFor();
    await confirm(rival, "Cancel the order");
    await see(rival, "Cancelled");

    await follow(page, /^Messages/);
    await follow(page, "A deal is back in stock");
    await press(page, "Grab it");
    await press(page, "Pay ¥9.90");
    await press(page, /Decline/);
    await press(page, "Pay ¥9.90");
    await see(page, "takes no money");
    await press(page, /^Pay/);
    await page.getByRole("img", { name: "The code as a QR code" }).waitFor();
    await confirm(page, "Ask for the money back");
    await page.getByRole("status").getByText("Refunded").waitFor();
    await page.goto("/app/orders?tab=refunds");
    await card(page, "The last bowl").waitFor();
  });
});
