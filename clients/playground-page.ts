import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Locator, Page } from "playwright-core";
import { newProfile } from "./browser.ts";

/** The playground, as a person with a mouse and a keyboard uses it. */
export class Playground {
  private constructor(readonly page: Page) {}

  /** With fakeClock, the test can skip a wait through page.clock. */
  static async open(t: TestContext, url: string, { width = 1280, fakeClock = false } = {}): Promise<Playground> {
    const page = await (await newProfile(t, width)).newPage();
    if (fakeClock) await page.clock.install();
    await page.goto(url);
    await page.getByText("Welcome to Tandian").waitFor();
    return new Playground(page);
  }

  get bar(): Locator {
    return this.page.getByRole("banner");
  }

  get helper(): Locator {
    return this.page.getByRole("group", { name: "Help with this tab" });
  }

  barSays(text: string | RegExp): Promise<void> {
    return this.bar.getByText(text).waitFor();
  }

  tabNames(): Promise<string[]> {
    return this.page.locator(".graphiql-tab-button").allTextContents();
  }

  openTab(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Replaces the text of an editor. */
  async type(editor: "Query Editor" | "Variables" | "Headers", text: string): Promise<void> {
    if (editor !== "Query Editor") await this.page.getByRole("button", { name: editor }).click();
    await this.page.getByRole("region", { name: editor }).locator(".CodeMirror:visible").click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  pressPinkButton(): Promise<void> {
    return this.page.locator(".graphiql-execute-button").click();
  }

  /** Waits for an answer that holds the text. It asks the editor, which draws only the lines in view. */
  async answer(text = "{"): Promise<string> {
    const read = (wanted: string): string | false => {
      const editor = document.querySelector<Element & { CodeMirror: { getValue(): string } }>(".result-window .CodeMirror");
      const answer = editor?.CodeMirror.getValue() ?? "";
      return answer.includes(wanted) && answer;
    };
    return String(await (await this.page.waitForFunction(read, text, { polling: 20 })).jsonValue());
  }

  /** Runs a tab, or else the open one, and returns its answer. */
  async run(tab?: string): Promise<string> {
    if (tab) await this.openTab(tab);
    await this.pressPinkButton();
    return this.answer();
  }

  /** Runs tabs that must succeed. */
  async runAll(...tabs: string[]): Promise<void> {
    for (const tab of tabs) assertSucceeded(await this.run(tab));
  }

  async become(label: string): Promise<void> {
    await this.bar.getByLabel("Become").selectOption({ label });
    await this.barSays(`You are ${label.split(",")[0]}`);
  }
}

export function assertSucceeded(answer: string): void {
  const { data, errors } = JSON.parse(answer);
  assert.equal(errors, undefined, answer);
  for (const field of Object.values<{ userErrors?: object[]; edges?: object[] } | null>(data)) {
    assert.ok(field && !field.userErrors?.length && field.edges?.length !== 0, answer);
  }
}
