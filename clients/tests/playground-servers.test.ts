import assert from "node:assert/strict";
import { test } from "node:test";
import { screenshot } from "../browser.ts";
import { assertSucceeded, Playground } from "../playground-page.ts";
import { Server } from "../server.ts";
import { SMSWebhook } from "../sms.ts";

test("one folder with no flags, then --dev, then --demo: the page says what each lacks", async (t) => {
  const server = await Server.start(t, ["--phone-region=US"]);
  const playground = await Playground.open(t, server.root);
  const { page, bar, helper } = playground;
  const restart = async (flag: string) => {
    await server.stop();
    await server.run([flag, "--phone-region=US"]);
    await playground.run("HotBlogs");
    await bar.getByRole("button", { name: "Reload" }).click();
  };
  assert.match(server.output, /Nobody can sign in/);
  await playground.barSays(/Nobody can sign in.*tandian --sms-url/);
  await playground.barSays(/sample town.*tandian --demo/);
  assert.match(await playground.run(), /not set up to send login codes/);
  await screenshot(page, "playground-no-flags");
  await playground.run("HotBlogs");
  assert.match(await playground.run("Like"), /HotBlogs found no blog/);
  await page.getByRole("button", { name: "New tab" }).click();
  await playground.type("Query Editor", "query Mine { site { currency } }");
  await page.waitForFunction(() => localStorage["graphiql:tabState"].includes("query Mine"));

  await restart("--dev");
  await playground.barSays(/no sample town.*tandian --demo --data-dir/);
  await playground.barSays(/Nobody is an admin.*--admin-phones/);
  await page.getByText("puts it in the answer").waitFor();
  assert.equal((await playground.tabNames()).at(-1), "Mine");
  await playground.runAll("SendCode");
  assert.match(await playground.run(), /RATE_LIMITED/);
  await playground.runAll("SignIn");
  await playground.barSays(/You are user_\w+ \(\+12015550123\)/);
  await bar.getByLabel("Any phone").fill("12");
  await bar.getByRole("button", { name: "Sign in" }).click();
  await playground.barSays(/Could not sign in.*not a valid number in US/);
  await bar.getByLabel("Any phone").fill("(212) 555-0142");
  await page.keyboard.press("Enter");
  await playground.barSays("(+12125550142)");
  await bar.getByRole("button", { name: "Sign out" }).click();
  await playground.barSays("You are a guest.");
  // Each of these has had its one code of this minute.
  for (const [typed, shown] of [["201 555 0123", "(+12015550123)"], ["+1 212 555 0142", "(+12125550142)"]]) {
    await bar.getByLabel("Any phone").fill(typed);
    await page.keyboard.press("Enter");
    await playground.barSays(shown);
  }
  // This user is new, and follows nobody.
  await playground.run("Feed");
  await playground.openTab("WatchFeed");
  await playground.pressPinkButton();
  await helper.getByRole("button", { name: "Publish as a friend" }).click();
  await playground.answer("No queue");

  await restart("--demo");
  const whyNot = /no sample town, because this database already had users/;
  assert.match(server.output, whyNot);
  await playground.barSays(whyNot);
});

test("with an SMS webhook, the page texts nobody but the user", async (t) => {
  const sms = await SMSWebhook.start(t);
  const server = await Server.start(t, [`--sms-webhook-url=${sms.url}`]);
  const playground = await Playground.open(t, server.root);
  await playground.page.getByText("type your own phone").waitFor();
  assert.match(await playground.run(), /INVALID/);

  for (const [index, behaviour] of (["fail", "hang"] as const).entries()) {
    sms.behaviour = behaviour;
    await playground.type("Variables", `{"phone": "1390000000${index}"}`);
    assert.match(await playground.run(), /UNAVAILABLE/);
  }
  sms.behaviour = "accept";
  await playground.type("Variables", '{"phone": "139 0000 0002"}');
  assertSucceeded(await playground.run());
  assert.match(await playground.run("SignIn"), /Type the one that you received/);
  await playground.type("Variables", `{"phone": "{{phone}}", "code": "${sms.texts.at(-1)?.code}"}`);
  assertSucceeded(await playground.run());
  await playground.barSays("(+8613900000002)");
  assert.equal(await playground.bar.getByRole("note").count(), 0);
  assert.doesNotMatch(await playground.page.evaluate(() => JSON.stringify(localStorage)), /Bearer \w+\./);

  // The demo hands out codes, but they are texted too.
  await server.stop();
  await server.run(["--demo", `--sms-webhook-url=${sms.url}`]);
  await playground.page.reload();
  await playground.barSays("really texted");
  await playground.run("Feed");
  await playground.openTab("WatchFeed");
  await playground.pressPinkButton();
  await playground.helper.getByText("when someone whom you follow publishes").waitFor();
  assert.equal(await playground.helper.getByRole("button").count(), 0);
  assert.equal(await playground.bar.getByLabel("Any phone").count(), 0);
  assert.deepEqual(new Set(sms.texts.map(({ phone }) => phone.slice(0, -1))), new Set(["+861390000000"]));

  const loggedOut = playground.page.waitForResponse((response) => /logout/.test(response.request().postData() ?? ""));
  await playground.bar.getByRole("button", { name: "Sign out" }).click();
  assertSucceeded(await (await loggedOut).text());
  await playground.barSays("You are a guest.");
});
