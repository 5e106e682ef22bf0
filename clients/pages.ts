import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { AxeBuilder } from "@axe-core/playwright";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { assertNoSidewaysScroll, newProfile, screenshot } from "./browser.ts";
import type { Server } from "./server.ts";

interface Visit extends BrowserContextOptions {
  /** Whom the profile is signed in as; nobody unless given. */
  phone?: string;
  width?: number;
  /** A relay's origin, in place of the server's. */
  through?: string;
  /** With it, the test can skip a wait through page.clock. */
  fakeClock?: boolean;
}

/** Opens a path in a new profile, at the size of a phone unless told otherwise. */
export async function visit(t: TestContext, server: Server, path: string, options: Visit = {}): Promise<Page> {
  const { phone, width = 390, through = server.root, fakeClock, ...rest } = options;
  const localStorage = phone ? [{ name: "tandian:token", value: await server.signIn(phone) }] : [];
  const storageState = { cookies: [], origins: [{ origin: through, localStorage }] };
  const profile = await newProfile(t, width, { baseURL: through, storageState, reducedMotion: "reduce", ...rest });
  profile.setDefaultTimeout(20_000);
  if (fakeClock) await profile.clock.install();
  const page = await profile.newPage();
  await page.goto(path);
  return page;
}

type Scope = Page | Locator;

export const button = (scope: Scope, name: string | RegExp): Locator => scope.getByRole("button", { name, exact: true });
export const link = (scope: Scope, name: string | RegExp): Locator => scope.getByRole("link", { name, exact: true });
export const titled = (scope: Scope, name: string | RegExp): Locator => scope.getByRole("heading", { name, exact: true });
export const card = (page: Page, hasText: string | RegExp): Locator => page.getByRole("article").filter({ hasText });
export const field = (scope: Scope, label: string): Locator => scope.getByLabel(new RegExp(`^${RegExp.escape(label)}( \\*)?$`));

export const press = (scope: Scope, name: string | RegExp): Promise<void> => button(scope, name).first().click();
export const follow = (scope: Scope, name: string | RegExp): Promise<void> => link(scope, name).first().click();
export const see = (scope: Scope, text: string | RegExp): Promise<void> => scope.getByText(text).first().waitFor();
export const gone = (what: Locator): Promise<void> => what.waitFor({ state: "detached" });

export async function fill(scope: Scope, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

/** Opens a dialog by its button, fills it in, and confirms it. */
export async function confirm(scope: Scope, label: string, values: Record<string, string> = {}): Promise<void> {
  await press(scope, label);
  const dialog = ("page" in scope ? scope.page() : scope).getByRole("dialog");
  await fill(dialog, values);
  await dialog.locator("[type=submit]").click();
  await gone(dialog);
}

export async function signIn(page: Page, phone: string): Promise<void> {
  await fill(page, { Phone: phone });
  await press(page, "Send code");
  await see(page, "The server filled in the code.");
  await press(page, "Sign in");
  await gone(field(page, "Code"));
}

export const scrollToEnd = (page: Page): Promise<void> => page.evaluate(() => scrollTo(0, document.body.scrollHeight));

/** Checks a loaded screen for faults of access and layout, and saves its picture. */
export async function inspect(page: Page, name: string): Promise<void> {
  await page.locator("h1").waitFor({ state: "attached" });
  await gone(page.locator(".mantine-Skeleton-root").first());
  await screenshot(page, name);
  await assertNoSidewaysScroll(page);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
}

/** Returns a list that gains the name of each operation that the page posts. */
export function watchOperations(page: Page): string[] {
  const names: string[] = [];
  page.on("request", (request) => {
    if (request.headers()["content-type"] === "application/json") names.push(request.postDataJSON().operationName);
  });
  return names;
}

/** A picture to upload. */
export const photo = async (page: Page) => ({ name: "photo.png", mimeType: "image/png", buffer: await page.screenshot() });
