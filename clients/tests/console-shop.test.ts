import assert from "node:assert/strict";
import { test } from "node:test";
import { button, card, confirm, field, fill, follow, gone, inspect, photo, press, see, titled, visit } from "../pages.ts";
import { phones, Server } from "../server.ts";

test("a shop's staff in the console", async (t) => {
  const server = await Server.start(t, ["--demo", "--rate-limits=false"]);
  const [shop, reader] = [await server.shop(), await server.signIn(phones.reader)];
  const desk = (screen: string) => `/console/shops/${shop}/${screen}`;

  await t.test("two tills check one code, one redeems it, and the manager undoes that", async (t) => {
    const order = await server.paidOrder(reader);
    const buyer = await visit(t, server, `/app/orders/${order.id}`, { phone: phones.reader });
    await see(buyer, order.redeemCode);

    const till = await visit(t, server, "/console/", { phone: phones.cashier });
    await fill(till, { "The buyer's code": "0000 0000" });
    await press(till, "Check");
    await see(till, "No such code at this shop");
    await inspect(till, "console-till-bad");
    await press(till, "Next code");
    const manager = await visit(t, server, desk("till"), { phone: phones.manager });
    for (const page of [till, manager]) {
      await fill(page, { "The buyer's code": ` ${order.redeemCode.toLowerCase()} ` });
      await page.keyboard.press("Enter");
      await page.getByRole("status").filter({ hasText: /Good.*50 to spend, for 45/ }).waitFor();
    }
    await inspect(till, "console-till-good");
    await press(till, "Redeem");
    await card(till, "just_arrived").waitFor();
    await press(manager, "Redeem");
    await see(manager, "Already used");
    await buyer.getByRole("status").getByText("Used").waitFor();

    await manager.goto(desk(`orders?q=${order.number}`));
    await confirm(manager, "Undo the redemption", { Reason: "The wrong table" });
    await buyer.getByRole("img", { name: "The code as a QR code" }).waitFor();
    assert.equal(await buyer.getByText(order.redeemCode).count(), 0);
  });

  await t.test("a till scans a code where the browser can", async (t) => {
    const { redeemCode } = await server.paidOrder(reader);
    const till = await visit(t, server, desk("till"), { phone: phones.cashier });
    await button(till, "Check").waitFor();
    assert.equal(await button(till, "Scan").count(), 0);
    // Chromium on Linux has no reader of barcodes, and this machine no camera.
    await till.addInitScript(`
      window.BarcodeDetector = class { detect = async () => [{ rawValue: "${redeemCode}" }] };
      navigator.mediaDevices.getUserMedia = async () => {
        const canvas = document.createElement("canvas");
        setInterval(() => canvas.getContext("2d").fillRect(0, 0, 9, 9), 50);
        canvas.getContext("2d");
        return (window.camera = canvas.captureStream());
      };`);
    await till.reload();
    await press(till, "Scan");
    await press(till, "Redeem");
    await see(till, /^Redeemed$/);
    assert.equal(await till.evaluate("camera.active"), false);
  });

  await t.test("a manager edits the page, answers a review and reads the sales", async (t) => {
    const page = await visit(t, server, "/console/", { phone: phones.manager, width: 1280 });
    await page.getByRole("region", { name: "Sales by day" }).locator(".recharts-bar-rectangle path").first().waitFor();
    await follow(page, "Shop page");
    await fill(page, { "Opening hours": "Mon-Fri 11am-10pm", Phone: "0571 8888 0000" });
    await page.locator("input[type=file]").setInputFiles(await photo(page));
    await button(page, "Remove photo 1").waitFor();
    await press(page, "Save");
    await see(page, "Sat – Sun");
    assert.equal(await button(page, "Close the shop for good").count(), 0);

    await follow(page, "Reviews");
    await confirm(card(page, "Worth the 6:30 alarm"), "Reply", { "Everyone can read your reply": "See you at dawn." });
    await page.goto(`/app/shops/${shop}`);
    await card(page, "Worth the 6:30 alarm").getByText("See you at dawn.").waitFor();
    await see(page, "Mon – Fri");
    const { images, coverImage } = await server.ask("", `{ shop(id: "${shop}") { images { url } coverImage { url } } }`);
    assert.deepEqual(images, [coverImage]);
  });

  await t.test("a manager creates, restocks and stops a deal", async (t) => {
    const page = await visit(t, server, desk("deals"), { phone: phones.manager });
    await press(page, "New deal");
    await page.getByLabel("A flash sale").check();
    await fill(page, { Title: "Lunch rush", "Price (CNY)": "19.999", "Worth (CNY)": "¥1,000", Stock: "2" });
    await press(page, "Put on sale");
    await see(page, "“19.999” is not an amount such as 19.99.");
    await inspect(page, "console-new-deal");
    for (const ambiguous of ["19元9", "19 90"]) {
      await fill(page, { "Price (CNY)": ambiguous });
      await press(page, "Put on sale");
      await see(page, `“${ambiguous}” is not an amount`);
    }
    await fill(page, { "Price (CNY)": "19,9 元" });
    await press(page, "Put on sale");
    const deal = card(page, "Lunch rush");
    await see(deal, "¥19.90 · worth ¥1,000 · 2 left");
    await confirm(deal, "Restock", { "How many more": "3" });
    await see(deal, "5 left");

    const buyer = await visit(t, server, "/app/deals");
    await follow(buyer, "Lunch rush");
    await see(buyer, "Flash sale · 5 left");
    await press(deal, "Stop selling");
    await see(deal, "Stopped");
    await buyer.reload();
    await see(buyer, /This deal is over|not found/);
  });

  await t.test("a manager invites a cashier, and removes them", async (t) => {
    const page = await visit(t, server, desk("staff"), { phone: phones.manager });
    await press(page, "Invite a cashier");
    const code = (await page.getByRole("status").filter({ hasText: "It works once" }).locator("p").first().textContent()) ?? "";
    const hired = await visit(t, server, "/console/", { phone: phones.otherFriend });
    await follow(hired, "Join a shop");
    await fill(hired, { "Invitation code": code });
    await inspect(hired, "console-join");
    await press(hired, "Join");
    await titled(hired, "Till").waitFor();

    await page.reload();
    await confirm(card(page, "夜宵巡逻"), "Remove");
    await gone(card(page, "夜宵巡逻"));
    await field(hired, "The buyer's code").fill("1234");
    await press(hired, "Check");
    await see(hired, "You are not allowed to do this.");
  });
});
