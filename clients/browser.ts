import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, type TestContext } from "node:test";
import { type Browser, type BrowserContext, type BrowserContextOptions, chromium, type Page } from "playwright-core";

// The tests of one file share a Chromium, since starting one costs more than most of them do.
let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

function launch(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}

/** Makes a new browser profile. The test fails if a script throws, or a page breaks its policy or asks for anything beyond loopback. */
export async function newProfile(t: TestContext, width = 1280, options: BrowserContextOptions = {}): Promise<BrowserContext> {
  browser ??= launch();
  const profile = await (await browser).newContext({ viewport: { width, height: 800 }, ...options });
  const problems: string[] = [];
  profile.on("weberror", (problem) => problems.push(problem.error().message));
  profile.on("console", (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()));
  profile.on("request", (request) => {
    if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) problems.push(request.url());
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
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}
