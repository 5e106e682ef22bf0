import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import pg from "pg";

export const binary = process.env.TANDIAN_BIN ?? join(import.meta.dirname, "../tandian");

const { TANDIAN_TEST_DATABASE_URL: databaseURL, TANDIAN_TEST_REDIS_URL: redisURL } = process.env;

/** Under withstores, every server runs on PostgreSQL and Redis. */
export const hasRealStores = Boolean(databaseURL);

/** In the demo town the reader follows both friends. */
export const phones = {
  admin: "13800000000",
  reader: "13800000001",
  friend: "13800000002",
  otherFriend: "13800000003",
  manager: "13800000006",
  cashier: "13800000007",
  moderator: "13800000008",
  cataloguer: "13800000009",
  support: "13800000010",
  finance: "13800000011",
};

type Stores = Record<string, string | undefined>;

/** Makes an empty database, which goes when withstores ends, and returns the variables that name the stores. */
export async function newStores(): Promise<Stores> {
  if (!databaseURL) return {};
  const name = `tandian_test_${randomUUID().replaceAll("-", "")}`;
  const postgres = new pg.Client(databaseURL);
  await postgres.connect();
  await postgres.query(`CREATE DATABASE ${name}`).finally(() => postgres.end());
  return { DATABASE_URL: Object.assign(new URL(databaseURL), { pathname: name }).href, REDIS_URL: redisURL };
}

/** The real binary, in an empty folder and on empty stores. It ends with the test. */
export class Server {
  root = "";
  /** What the latest start has written to standard output. */
  output = "";
  private child?: ChildProcess;
  private readonly folder = mkdtempSync(join(tmpdir(), "tandian-"));

  private constructor(
    private flags: string[],
    private readonly env: Stores,
  ) {}

  /** Every setting but the port and the flags given is the default. */
  static async start(t: TestContext, flags = ["--demo"], env?: Stores): Promise<Server> {
    const server = new Server(flags, env ?? (await newStores()));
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

  /** Starts the server. After a stop it has the same port and data, and the same flags unless given others. */
  async run(flags = this.flags): Promise<void> {
    this.flags = flags;
    const listen = this.root ? new URL(this.root).host : "127.0.0.1:0";
    const child = spawn(binary, ["--listen", listen, ...flags], { cwd: this.folder, env: this.env });
    this.child = child;
    const greeting = once(child.stdout, "data");
    const log: string[] = [];
    this.root = await new Promise((resolve, reject) => {
      child.on("error", reject).on("close", () => reject(new Error(log.join("\n"))));
      createInterface(child.stderr).on("line", (line) => {
        log.push(line);
        if (line.includes('"serving"')) resolve(new URL(JSON.parse(line).api).origin);
      });
    });
    this.output = String(await greeting);
  }

  async stop(): Promise<void> {
    if (this.child?.kill()) await once(this.child, "exit");
  }

  /** Returns the first root field of an operation that must succeed. */
  async ask<T = any>(token: string, query: string): Promise<T> {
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
    const sent = await this.ask<{ devCode: string }>("", `mutation { sendLoginCode(phone: "${phone}") { devCode } }`);
    const login = `mutation { login(phone: "${phone}", code: "${sent.devCode}") { token } }`;
    return (await this.ask<{ token: string }>("", login)).token;
  }

  /** Returns the ID of the first shop that a query finds. */
  async shop(query = "Bridge Noodles"): Promise<string> {
    return (await this.ask("", `{ shops(filter: {query: "${query}"}) { edges { node { id } } } }`)).edges[0].node.id;
  }

  /** Buys the first shop's ordinary voucher, and has the admin confirm its payment. */
  async paidOrder(token: string): Promise<{ id: string; number: string; redeemCode: string }> {
    const { vouchers } = await this.ask("", `{ shop(id: "${await this.shop()}") { vouchers { edges { node { id } } } } }`);
    const { order } = await this.ask(token, `mutation { buyVoucher(id: "${vouchers.edges.at(-1).node.id}") { order { id } } }`);
    const confirm = `mutation { confirmOrderPayment(id: "${order.id}", reference: "${randomUUID()}") { order { id } } }`;
    await this.ask(await this.signIn(phones.admin), confirm);
    return this.ask(token, `{ order(id: "${order.id}") { id number redeemCode } }`);
  }

  /** Runs another command of the binary on the server's stores. */
  command(...args: string[]): string {
    return execFileSync(binary, args, { cwd: this.folder, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  async publish(token: string, title: string, content = "Worth the queue."): Promise<string> {
    const input = `{title: ${JSON.stringify(title)}, content: ${JSON.stringify(content)}}`;
    const mutation = `mutation { publishBlog(input: ${input}) { blog { id } } }`;
    return (await this.ask<{ blog: { id: string } }>(token, mutation)).blog.id;
  }

  async retitle(token: string, id: string, title: string): Promise<void> {
    await this.ask(token, `mutation { updateBlog(id: "${id}", input: {title: "${title}"}) { blog { id } } }`);
  }

  async delete(token: string, id: string): Promise<void> {
    await this.ask(token, `mutation { deleteBlog(id: "${id}") { deletedId } }`);
  }
}
