import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";

export const binary = process.env.TANDIAN_BIN ?? join(import.meta.dirname, "../tandian");

/** The real binary with the demo town, in an empty folder. It ends with the test. */
export class Server {
  root = "";
  private child?: ChildProcess;
  private readonly folder = mkdtempSync(join(tmpdir(), "tandian-"));

  private constructor(private readonly flags: string[]) {}

  static async start(t: TestContext, ...flags: string[]): Promise<Server> {
    const server = new Server(flags);
    t.after(async () => {
      await server.stop();
      rmSync(server.folder, { recursive: true });
    });
    await server.run();
    return server;
  }

  get url(): string {
    return `${this.root}/graphql`;
  }

  /** Starts the server; after a stop, on the same port. */
  async run(): Promise<void> {
    const listen = this.root ? new URL(this.root).host : "127.0.0.1:0";
    const child = spawn(binary, ["--demo", "--rate-limits=false", "--listen", listen, ...this.flags], { cwd: this.folder, env: {} });
    this.child = child;
    const log: string[] = [];
    this.root = await new Promise((resolve, reject) => {
      child.on("error", reject).on("close", () => reject(new Error(log.join("\n"))));
      createInterface(child.stderr).on("line", (line) => {
        log.push(line);
        if (line.includes('"serving"')) resolve(new URL(JSON.parse(line).api).origin);
      });
    });
  }

  async stop(): Promise<void> {
    if (this.child?.kill()) await once(this.child, "exit");
  }

  /** Returns the one root field of an operation that must succeed. */
  async ask<T>(token: string, query: string): Promise<T> {
    const response = await fetch(this.url, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}`, Connection: "close" },
      body: JSON.stringify({ query }),
    });
    const { data, errors } = await response.json();
    assert.equal(errors, undefined);
    return Object.values<T>(data)[0];
  }

  async signIn(phone: string): Promise<string> {
    const { devCode } = await this.ask<{ devCode: string }>("", `mutation { sendLoginCode(phone: "${phone}") { devCode } }`);
    return (await this.ask<{ token: string }>("", `mutation { login(phone: "${phone}", code: "${devCode}") { token } }`)).token;
  }

  async publish(token: string, title: string, content = "Worth the queue."): Promise<string> {
    const input = `{title: ${JSON.stringify(title)}, content: ${JSON.stringify(content)}}`;
    return (await this.ask<{ blog: { id: string } }>(token, `mutation { publishBlog(input: ${input}) { blog { id } } }`)).blog.id;
  }
}

/** In the demo town the reader follows the friend. */
export const phones = { reader: "13800000001", friend: "13800000002" };
