import { execFileSync } from "node:child_process";
import { mkdtempSync, readFile, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, type TestContext } from "node:test";
import type { BrowserContext, Locator, Page } from "playwright-core";
import { newProfile } from "./browser.ts";
import { listen } from "./loopback.ts";
import { Relay } from "./relay.ts";
import { Server } from "./server.ts";

// The page is built once, for a made-up address that each test replaces with its own server's.
const built = mkdtempSync(join(tmpdir(), "web-"));
const builtFor = "http://api.invalid";
before(() => {
  execFileSync("npm", ["run", "build", "--", "--outDir", built, "--logLevel", "error"], {
    cwd: join(import.meta.dirname, "../examples/web"),
    env: { ...process.env, VITE_API_URL: `${builtFor}/graphql` },
  });
});
after(() => rmSync(built, { recursive: true }));

interface Example {
  server: Server;
  /** It stands between the page and the server. */
  relay: Relay;
  profile: BrowserContext;
  openTab(): Promise<Page>;
}

/** Serves the example page from one origin and the API from another, and makes a new browser profile. */
export async function startExample(t: TestContext, flags = ["--demo"], width?: number): Promise<Example> {
  const profile = await newProfile(t, width);
  const files = createServer(({ url = "/" }, response) => {
    response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "text/html");
    readFile(join(built, url === "/" ? "index.html" : url), "utf8", (_, text = "") => {
      response.end(text.replaceAll(builtFor, relay.root));
    });
  });
  const origin = await listen(t, files);
  const server = await Server.start(t, [...flags, "--cors-origins", origin]);
  const relay = await Relay.start(t, server.root);
  async function openTab(): Promise<Page> {
    const page = await profile.newPage();
    await page.goto(origin);
    return page;
  }
  return { server, relay, profile, openTab };
}

export const press = (page: Page, name: string): Promise<void> => page.getByRole("button", { name }).click();

export const titled = (page: Page, name: string): Locator => page.getByRole("heading", { name, exact: true });

export const scrollToEnd = (page: Page): Promise<void> => page.keyboard.press("End");

export async function sendCode(page: Page, phone: string): Promise<void> {
  await page.getByLabel("Phone").fill(phone);
  await press(page, "Send code");
}

/** Signs in on a server that hands out codes, and waits for the feed's first page. */
export async function signIn(page: Page, phone: string): Promise<void> {
  await sendCode(page, phone);
  await page.getByText("The server filled in the code.").waitFor();
  await press(page, "Sign in");
  await page.locator("header span:not(:empty)").waitFor();
}
