import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoSidewaysScroll, screenshot } from "../browser.ts";
import { press, scrollToEnd, sendCode, signIn, startExample, titled } from "../example-page.ts";
import { phones, type Server } from "../server.ts";
import { SMSWebhook } from "../sms.ts";

/** Publishes "Blog 0" and onwards as the friend. */
async function publishMany(server: Server, count: number) {
  const friend = await server.signIn(phones.friend);
  const ids: string[] = [];
  for (let i = 0; i < count; i++) ids.push(await server.publish(friend, `Blog ${i}`));
  return { friend, ids };
}

test("the example page likes, pages and stays live, also across a restart", async (t) => {
  const { server, openTab } = await startExample(t);
  const { friend } = await publishMany(server, 25);
  const page = await openTab();
  await signIn(page, "138 0000 0001");

  await page.locator("article").first().getByRole("button", { name: "♥ 0", pressed: false }).click();
  await page.locator("article").first().getByRole("button", { name: "♥ 1", pressed: true }).waitFor();

  const markup = '<img src=x onerror="throw 1"><b>bold</b>';
  const live = await server.publish(friend, "Live", markup);
  await titled(page, "Live").waitFor();
  assert.equal(await page.locator("article p").first().textContent(), markup);
  assert.equal(await page.locator("article img, article b").count(), 0);
  await screenshot(page, "example");

  for (const last of ["Blog 5", "Blog 0"]) {
    await scrollToEnd(page);
    await titled(page, last).waitFor();
  }
  await server.delete(friend, live);
  await titled(page, "Live").waitFor({ state: "detached" });

  await server.stop();
  await server.run();
  await server.publish(friend, "After a restart");
  await titled(page, "After a restart").waitFor();
  const titles = await page.locator("article h2").allTextContents();
  assert.deepEqual(titles.slice(0, 26), ["After a restart", ...Array.from({ length: 25 }, (_, i) => `Blog ${24 - i}`)]);
});

test("it catches up on edits and deletions after a cut, and after a silence", async (t) => {
  const { server, relay, profile, openTab } = await startExample(t);
  const { friend, ids } = await publishMany(server, 2);
  await profile.clock.install();
  const page = await openTab();
  await signIn(page, phones.reader);
  const banner = page.getByText("Reconnecting");

  relay.cut();
  await server.retitle(friend, ids[0], "Edited in the gap");
  await server.delete(friend, ids[1]);
  await banner.waitFor();
  await screenshot(page, "example-reconnecting");
  relay.restore();
  await titled(page, "Edited in the gap").waitFor();
  await titled(page, "Blog 1").waitFor({ state: "detached" });
  await banner.waitFor({ state: "detached" });

  // The page must give up on the open socket, and then on a new one that never opens.
  relay.silence();
  await server.publish(friend, "Published in the silence");
  const retried = relay.nextWebSocket();
  await page.clock.runFor(16_000);
  await banner.waitFor();
  await retried;
  relay.restore();
  await page.clock.runFor(19_000);
  await titled(page, "Published in the silence").waitFor();
});

test("it loads the feed afresh after missing too much", async (t) => {
  // No person may publish this fast.
  const { server, relay, openTab } = await startExample(t, ["--demo", "--rate-limits=false"]);
  const friend = await server.signIn(phones.friend);
  const page = await openTab();
  await signIn(page, phones.reader);
  relay.cut();
  const publish = (n: number) => `b${n}: publishBlog(input: {title: "Flood", content: "More."}) { blog { id } }`;
  const ten = `mutation { ${Array.from({ length: 10 }, (_, n) => publish(n)).join(" ")} }`;
  for (let i = 0; i < 81; i++) await server.ask(friend, ten);
  await server.publish(friend, "Newest");
  relay.restore();
  await titled(page, "Newest").waitFor();
  assert.equal(await page.locator("article").count(), 10);

  await server.publish(friend, "Still live");
  await titled(page, "Still live").waitFor();
});

test("a failed load is shown and retried, and a slow page undoes no live change", async (t) => {
  const { server, relay, profile, openTab } = await startExample(t);
  const { friend, ids } = await publishMany(server, 25);
  await profile.clock.install();
  const page = await openTab();
  await signIn(page, phones.reader);
  const problem = page.getByRole("alert").getByText("The server does not answer.");

  relay.cut();
  await page.reload();
  await problem.waitFor();
  relay.restore();
  await press(page, "Try again");
  await titled(page, "Blog 15").waitFor();

  const answered = relay.delayAnswers();
  await scrollToEnd(page);
  await answered;
  await server.retitle(friend, ids[14], "Edited meanwhile");
  await server.delete(friend, ids[13]);
  await server.retitle(friend, ids[24], "Events come in order");
  await titled(page, "Events come in order").waitFor();
  relay.restore();
  await titled(page, "Blog 5").waitFor();
  const titles = await page.locator("article h2").allTextContents();
  assert.deepEqual(titles.slice(9, 12), ["Blog 15", "Edited meanwhile", "Blog 12"]);

  relay.cut();
  await scrollToEnd(page);
  await problem.waitFor();
  relay.restore();
  await page.clock.runFor(5000);
  await titled(page, "Blog 0").waitFor();
});

test("all tabs follow the stored token, which goes even while the server is away", async (t) => {
  const { server, relay, openTab } = await startExample(t);
  const [first, second] = [await openTab(), await openTab()];
  const name = (page: typeof first, nickname: string) => page.locator("header").getByText(nickname).waitFor();
  await signIn(first, phones.reader);
  await name(second, "just_arrived");
  await press(second, "Sign out");
  await first.getByLabel("Phone").waitFor();
  await signIn(second, phones.friend);
  await name(first, "noodle_scout");
  await first.reload();
  await name(first, "noodle_scout");

  await server.ask(await first.evaluate(() => localStorage.token), "mutation { logout { userErrors { code } } }");
  await second.getByLabel("Phone").waitFor();
  await signIn(first, phones.otherFriend);

  relay.cut();
  await press(first, "Sign out");
  await second.getByLabel("Phone").waitFor();
  relay.restore();
  await (await openTab()).getByLabel("Phone").waitFor();
});

test("on a phone: texted codes, an empty feed and a long title", async (t) => {
  const sms = await SMSWebhook.start(t);
  const { server, openTab } = await startExample(t, [`--sms-webhook-url=${sms.url}`], 390);
  const page = await openTab();
  sms.behaviour = "hang";
  await sendCode(page, "13900000000");
  await page.getByRole("button", { name: "Sending…", disabled: true }).waitFor();
  await page.getByRole("alert").waitFor();
  sms.behaviour = "accept";
  await sendCode(page, "13900000001");
  await page.getByText("A code is on its way to 13900000001.").waitFor();
  await screenshot(page, "example-phone-sign-in");
  const { code } = sms.texts[1];
  sms.behaviour = "fail";
  await sendCode(page, "13900000002");
  await page.getByRole("alert").waitFor();

  await page.getByLabel("Phone").fill("13900000001");
  await page.getByLabel("Code").fill(code);
  await press(page, "Sign in");
  await page.getByText("Nothing yet. Blogs by the people you follow").waitFor();

  sms.behaviour = "accept";
  const signInByText = async (phone: string) => {
    await server.ask("", `mutation { sendLoginCode(phone: "${phone}") { devCode } }`);
    const login = `mutation { login(phone: "${phone}", code: "${sms.texts.at(-1)?.code}") { token viewer { user { id } } } }`;
    return server.ask<any>("", login);
  };
  const author = await signInByText("13900000003");
  const reader = await page.evaluate(() => localStorage.token);
  await server.ask(reader, `mutation { followUsers(ids: ["${author.viewer.user.id}"]) { users { id } } }`);
  await server.publish(author.token, "W".repeat(100));
  await titled(page, "W".repeat(100)).waitFor();
  await assertNoSidewaysScroll(page);
  await screenshot(page, "example-phone");
});
