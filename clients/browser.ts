import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import type { TestContext } from "node:test";
import { chromium, type Page } from "playwright-core";

/** Opens a page in Chromium. The test fails if a script throws or a request leaves loopback. */
export async function openPage(t: TestContext, url: string): Promise<Page> {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1280, height: 640 } });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  await page.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => {
      problems.push(route.request().url());
      return route.abort();
    },
  );
  t.after(async () => {
    await browser.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}
