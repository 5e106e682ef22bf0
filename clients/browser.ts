import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import { type Browser, type BrowserContext, chromium, type Page } from "playwright-core";

// The tests of one file share a Chromium, since starting one costs more than most of them do.
let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

function launch(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}

/** Makes a new browser profile. The test fails if a script throws, or a page asks for anything beyond loopback. */
export async function newProfile(t: TestContext, width = 1280): Promise<BrowserContext> {
  browser ??= launch();
  const profile = await (await browser).newContext({ viewport: { width, height: 700 } });
  const problems: string[] = [];
  profile.on("weberror", (problem) => problems.push(problem.error().message));
  profile.on("request", (request) => {
    if (new URL(request.url()).hostname !== "127.0.0.1") problems.push(request.url());
  });
  t.after(async () => {
    await profile.close();
    assert.deepEqual(problems, []);
  });
  return profile;
}

export async function assertNoSidewaysScroll(page: Page): Promise<void> {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize()?.width);
}

/** Saves a picture for a person to look at, if SCREENSHOTS names a folder. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}
