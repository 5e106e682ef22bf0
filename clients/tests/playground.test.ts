import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, screenshot } from "../browser.ts";
import { assertSucceeded, Playground } from "../playground-page.ts";
import { Relay } from "../relay.ts";
import { phones, Server } from "../server.ts";

test("every tab of the tour succeeds in order, from the very first press", async (t) => {
  const server = await Server.start(t);
  assert.ok(server.output.includes(`${server.root}/`));
  assert.match(server.output, /13800000001 +just_arrived/);
  const playground = await Playground.open(t, server.root, { width: 1024 });
  const { page, helper } = playground;
  await playground.barSays("You are a guest.");
  await screenshot(page, "playground-1024");

  const names = await playground.tabNames();
  assert.ok(names.length >= 9);
  for (const name of names) {
    if (name !== names[0]) await playground.openTab(name);
    const { x, width } = (await page.getByRole("tab", { name }).first().boundingBox())!;
    assert.ok(x + width < 1024, `${name} is out of sight`);
    const isSubscription = await page.locator(".cm-keyword", { hasText: "subscription" }).isVisible();
    await playground.pressPinkButton();
    if (isSubscription) await helper.getByRole("button").click();
    assertSucceeded(await playground.answer());
    await screenshot(page, `playground-1024-${name}`);
  }

  // A second tour, and one after a reload, come to the same order.
  const { number } = JSON.parse(await playground.answer()).data.startPayment.order;
  await page.reload();
  await playground.runAll("FindSale");
  assert.match(await playground.run("WinSale"), /ALREADY_ORDERED/);
  assert.equal(JSON.parse(await playground.run("Pay")).data.startPayment.order.number, number);

  for (const name of ["App", "Console"]) {
    assert.ok(server.output.includes(`${server.root}/${name.toLowerCase()}/`));
    await page.goto(server.root);
    await playground.bar.getByRole("link", { name }).click();
    await page.getByRole("button", { name: "中文" }).waitFor();
  }
});

test("a tab keeps what is its own: its subscription, its answer and its query", async (t) => {
  const server = await Server.start(t);
  const admin = await server.signIn(phones.admin);
  await server.ask(admin, `mutation { updateShop(id: "${await server.shop()}", input: {name: "Renamed"}) { shop { id } } }`);
  await server.stop();
  await server.run();
  const playground = await Playground.open(t, server.root);
  const { page, bar } = playground;
  const tour = await playground.tabNames();

  await playground.become("just_arrived, a newcomer");
  await playground.runAll("Feed");
  await bar.getByRole("button", { name: "Sign out" }).click();
  await page.locator(".result-window", { hasText: "headCursor" }).waitFor({ state: "detached" });
  await bar.getByLabel("Any phone").fill("12");
  await page.keyboard.press("Enter");
  await playground.barSays("Could not sign in");
  await playground.become("just_arrived, a newcomer");
  assert.equal(await bar.getByRole("alert").count(), 0);

  await playground.openTab("Inbox");
  const [socket] = await Promise.all([page.waitForEvent("websocket"), playground.pressPinkButton()]);
  await playground.helper.waitFor();
  await Promise.all([socket.waitForEvent("close"), page.getByRole("button", { name: "New tab" }).click()]);

  await playground.type("Query Editor", "query Mine { site { currency } }");
  await page.waitForFunction(() => localStorage["graphiql:tabState"].includes("query Mine"));
  const other = await page.context().newPage();
  await other.goto(server.root);
  await other.locator(".graphiql-tab-active .graphiql-tab-close").click();
  await other.waitForFunction(() => !localStorage["graphiql:tabState"].includes("query Mine"));
  await page.reload();
  await page.getByText("currency").first().waitFor();

  await playground.openTab("Like");
  await page.locator(".graphiql-tab-active .graphiql-tab-close").click();
  await bar.getByRole("button", { name: "Restore the tour" }).click();
  await page.getByText("Welcome to Tandian").waitFor();
  assert.deepEqual(await playground.tabNames(), [...tour, "Mine"]);
});

test("Ctrl-Enter runs on load; a reload keeps the tabs; a phone needs no sideways scroll", async (t) => {
  const playground = await Playground.open(t, (await Server.start(t)).root, { width: 390 });
  const { page } = playground;
  await page.keyboard.press("Control+Enter");
  assertSucceeded(await playground.answer());
  await assertNoSidewaysScroll(page);
  await screenshot(page, "playground-phone");

  const names = await playground.tabNames();
  await page.reload();
  await page.getByText("Welcome to Tandian").waitFor();
  assert.deepEqual(await playground.tabNames(), names);
  assert.match(await playground.run(), /"sendLoginCode":/);
});

test("changing person is never rate limited, and the bar says whom the server sees", async (t) => {
  const server = await Server.start(t);
  const playground = await Playground.open(t, server.root);
  await playground.runAll("SendCode");
  const { token } = JSON.parse(await playground.run("SignIn")).data.login;
  await playground.barSays("You are just_arrived (+8613800000001).");
  await playground.become("town_office, the admin");
  await playground.barSays("an admin.");
  await playground.become("just_arrived, a newcomer");
  await playground.bar.getByRole("button", { name: "Sign out" }).click();
  await playground.barSays("You are a guest.");
  await playground.become("just_arrived, a newcomer");

  await playground.openTab("HotBlogs");
  await playground.type("Headers", `{"authorization": "Bearer ${await server.signIn(phones.friend)}"}`);
  await playground.barSays("You are noodle_scout (+8613800000002), by this tab's Authorization header.");
  await playground.type("Query Editor", "{ viewer { phone } }");
  assert.match(await playground.run(), /13800000002/);
  await playground.type("Headers", '{"Authorization": "Bearer nonsense"}');
  await playground.barSays("You are a guest: the server does not know");

  await playground.runAll("Feed");
  await playground.barSays("You are just_arrived");
  await server.ask(token, "mutation { logout(everywhere: true) { userErrors { code } } }");
  assert.match(await playground.run(), /UNAUTHENTICATED/);
  await playground.barSays("You are a guest: your session has ended.");
});

test("WatchFeed reports a lost connection, and resumes with no repeat", async (t) => {
  const server = await Server.start(t);
  const relay = await Relay.start(t, server.root);
  const playground = await Playground.open(t, relay.root, { fakeClock: true });
  const { page, helper } = playground;
  const titles: string[] = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => titles.push(...(/(?<="title":")[^"]+/.exec(String(payload)) ?? []))),
  );
  await playground.runAll("SendCode", "SignIn", "Feed");
  await playground.openTab("WatchFeed");
  await playground.pressPinkButton();
  await helper.getByRole("button", { name: "Publish as a friend" }).click();
  await playground.answer("No queue");
  await screenshot(page, "playground");

  await server.stop();
  await playground.answer("Connection lost");
  await playground.barSays("The server does not answer");
  await server.run();
  await server.publish(await server.signIn(phones.otherFriend), "Missed");
  await playground.pressPinkButton();
  await playground.answer("Missed");
  assert.deepEqual(titles, ["No queue at the noodle counter", "Missed"]);

  relay.silence();
  await page.clock.runFor(20_000);
  await playground.answer("Connection lost");
});

test("WinSale does not fall back on an earlier answer's sale", async (t) => {
  const playground = await Playground.open(t, (await Server.start(t)).root);
  await playground.become("just_arrived, a newcomer");
  assert.match(await playground.run("WinSale"), /Run the FindSale tab first/);
  await playground.runAll("FindSale");
  await playground.type("Query Editor", "query FindSale { vouchers(first: 1) { edges { node { title } } } }");
  assertSucceeded(await playground.run());
  assert.match(await playground.run("WinSale"), /FindSale found no sale/);
});
