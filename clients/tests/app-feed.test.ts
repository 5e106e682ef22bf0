import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
import { assertNoSidewaysScroll } from "../browser.ts";
import { button, card, field, fill, gone, press, scrollToEnd, see, signIn, titled, visit } from "../pages.ts";
import { Relay } from "../relay.ts";
import { phones, Server } from "../server.ts";
import { SMSWebhook } from "../sms.ts";

/** Starts an empty site on which the reader follows a friend, who has published "Blog 0" and onwards. */
async function openFeed(t: TestContext, blogs: number, { fakeClock = false } = {}) {
  // No person may publish this fast.
  const server = await Server.start(t, ["--dev", "--rate-limits=false"]);
  const [relay, friend, reader] = [await Relay.start(t, server.root), await server.signIn(phones.friend), await server.signIn(phones.reader)];
  const { user } = await server.ask(friend, "{ viewer { user { id } } }");
  await server.ask(reader, `mutation { followUsers(ids: ["${user.id}"]) { users { id } } }`);
  const ids: string[] = [];
  for (let i = 0; i < blogs; i++) ids.push(await server.publish(friend, `Blog ${i}`));
  const page = await visit(t, server, "/app/feed", { phone: phones.reader, through: relay.root, fakeClock });
  await titled(page, `Blog ${blogs - 1}`).waitFor();

  async function flood(count: number): Promise<void> {
    const publish = (n: number) => `b${n}: publishBlog(input: {title: "Flood", content: "More."}) { blog { id } }`;
    const ten = `mutation { ${Array.from({ length: 10 }, (_, n) => publish(n)).join(" ")} }`;
    for (let i = 0; i < count / 10; i++) await server.ask(friend, ten);
  }
  return { server, relay, friend, ids, page, flood };
}

const titles = (page: Page) => page.locator("article.blog h3").allTextContents();
const away = (page: Page) => page.getByText("New blogs will come when the connection is back.");

test("the feed pages and stays live, across a restart, a cut and a silence", async (t) => {
  const { server, relay, friend, ids, page } = await openFeed(t, 25, { fakeClock: true });
  const long = await server.publish(friend, "W".repeat(100));
  await titled(page, "W".repeat(100)).waitFor();
  await assertNoSidewaysScroll(page);
  await scrollToEnd(page);
  await titled(page, "Blog 0").waitFor();
  await server.delete(friend, long);
  await gone(titled(page, "W".repeat(100)));

  await server.stop();
  await server.run();
  await server.publish(friend, "After a restart");
  await titled(page, "After a restart").waitFor();
  assert.deepEqual(await titles(page), ["After a restart", ...Array.from({ length: 25 }, (_, i) => `Blog ${24 - i}`)]);

  relay.cut();
  await server.retitle(friend, ids[0], "Edited in the gap");
  await server.delete(friend, ids[1]);
  await away(page).waitFor();
  relay.restore();
  await titled(page, "Edited in the gap").waitFor();
  await gone(titled(page, "Blog 1"));
  await gone(away(page));

  // The page must give up on the open socket, and then on a new one that never opens.
  relay.silence();
  await server.publish(friend, "Published in the silence");
  const retried = relay.nextWebSocket();
  await page.clock.runFor(16_000);
  await away(page).waitFor();
  await retried;
  relay.restore();
  await page.clock.runFor(19_000);
  await titled(page, "Published in the silence").waitFor();
});

test("a tap shows at once, a failed load is retried, and a slow answer undoes no live change", async (t) => {
  const { server, relay, friend, ids, page } = await openFeed(t, 45);
  const newest = card(page, /Blog 44|Events come in order/);
  let answered = relay.delayAnswers();
  await press(newest, "Like, 0 so far");
  await button(newest, "Like, 1 so far").waitFor();
  await answered;
  relay.restore();

  answered = relay.delayAnswers();
  await scrollToEnd(page);
  await answered;
  await server.retitle(friend, ids[24], "Edited meanwhile");
  await server.delete(friend, ids[23]);
  await server.retitle(friend, ids[44], "Events come in order");
  await titled(page, "Events come in order").waitFor({ state: "attached" });
  relay.restore();
  await titled(page, "Blog 5").waitFor({ state: "attached" });
  assert.deepEqual((await titles(page)).slice(19, 22), ["Blog 25", "Edited meanwhile", "Blog 22"]);
  await button(newest, "Like, 1 so far").waitFor({ state: "attached" });

  relay.cut();
  await press(newest, "Like, 1 so far");
  await see(page, "You are offline.");
  await button(newest, "Like, 1 so far").waitFor();
  await scrollToEnd(page);
  await page.getByRole("main").getByRole("alert").getByText("The server does not answer.").waitFor();
  relay.restore();
  await titled(page, "Blog 0").waitFor();
  await gone(page.getByRole("alert"));
  await gone(page.getByText("You are offline."));
});

test("the feed catches up on a thousand blogs, and loads afresh after missing too many", async (t) => {
  const { server, relay, friend, page, flood } = await openFeed(t, 1);
  for (const last of ["Half way", "All there"]) {
    relay.cut();
    await flood(500);
    await server.publish(friend, last);
    relay.restore();
    await titled(page, last).waitFor({ timeout: 60_000 });
  }
  assert.equal(await page.locator("article.blog").count(), 1003);
  const frames = await page.evaluate(async () => {
    const lengths: number[] = [];
    for (let last = performance.now(); lengths.length < 100; last = performance.now()) {
      scrollBy(0, 120);
      await new Promise(requestAnimationFrame);
      lengths.push(performance.now() - last);
    }
    return lengths.sort((a, b) => a - b);
  });
  t.diagnostic(`Scrolling: the median frame takes ${frames[50].toFixed()} ms, and the 95th percentile ${frames[95].toFixed()} ms.`);

  relay.cut();
  await flood(810);
  await server.publish(friend, "Newest");
  relay.restore();
  await titled(page, "Newest").waitFor({ state: "attached", timeout: 60_000 });
  assert.ok((await page.locator("article.blog").count()) < 100);
  await server.publish(friend, "Still live");
  await titled(page, "Still live").waitFor({ state: "attached" });
});

test("all tabs follow the session, which ends even while the server is away", async (t) => {
  const server = await Server.start(t);
  const relay = await Relay.start(t, server.root);
  const first = await visit(t, server, "/app/me", { through: relay.root });
  const second = await first.context().newPage();
  await second.goto("/app/me");
  const token = () => first.evaluate(() => localStorage["tandian:token"]);

  await press(first, /just_arrived/);
  await titled(second, "just_arrived").waitFor();
  await press(second, "Sign out");
  await field(first, "Phone").waitFor();
  await signIn(second, phones.friend);
  await titled(first, "noodle_scout").waitFor();

  await server.ask(await token(), "mutation { logout { userErrors { code } } }");
  await Promise.any([first, second].map((page) => see(page, "Your session has ended.")));
  await signIn(first, phones.otherFriend);
  await titled(second, "夜宵巡逻").waitFor();

  const ending = await token();
  relay.cut();
  await press(first, "Sign out");
  await field(second, "Phone").waitFor();
  relay.restore();
  await first.waitForFunction(() => !Object.keys(localStorage).some((key) => key.includes("ending")));
  assert.equal(await server.ask(ending, "{ viewer { id } }").catch(() => null), null);
});

test("a code is texted, and a text that fails says so", async (t) => {
  const sms = await SMSWebhook.start(t);
  const page = await visit(t, await Server.start(t, [`--sms-webhook-url=${sms.url}`]), "/app/feed");
  sms.behaviour = "fail";
  await fill(page, { Phone: "13900000000" });
  await press(page, "Send code");
  await see(page, "The service is unavailable for now.");
  sms.behaviour = "accept";
  await fill(page, { Phone: "13900000001" });
  await press(page, "Send code");
  await see(page, "A code is on its way to 13900000001.");
  await fill(page, { Code: sms.texts[1].code === "000000" ? "111111" : "000000" });
  await press(page, "Sign in");
  await see(page, "The code is wrong, or has expired.");
  await fill(page, { Code: sms.texts[1].code });
  await press(page, "Sign in");
  await see(page, "Blogs by the people you follow will appear here.");
});
