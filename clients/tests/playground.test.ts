import { test } from "node:test";
import { openPage } from "../browser.ts";
import { Server } from "../server.ts";

test("the playground's tour works offline, from sign-in to a won sale", async (t) => {
  const page = await openPage(t, (await Server.start(t)).root);
  const shows = (text: string | RegExp) => page.locator(".result-window").getByText(text).first().waitFor();
  const run = async (tab: string) => {
    await page.getByRole("tab", { name: tab }).locator("button").first().click();
    // GraphiQL takes a moment to notice the tab's operation.
    await page.waitForFunction((name) => document.querySelector<any>(".CodeMirror").CodeMirror.operationName === name, tab);
    await page.locator(".graphiql-execute-button").click();
  };

  for (const [tab, answer] of [
    ["SendCode", "devCode"],
    ["SignIn", "followingCount"],
    ["HotBlogs", "topLikers"],
    ["Like", "likeBlog"],
    ["Feed", "headCursor"],
  ]) {
    await run(tab);
    await shows(answer);
  }
  await run("WatchFeed");
  await page.getByRole("button", { name: "Publish as a friend" }).click();
  await shows("No queue at the noodle counter");
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await run("FindSale");
  await shows("faceValue");
  await run("WinSale");
  await shows("UNPAID");
});
