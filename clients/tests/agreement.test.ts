import assert from "node:assert/strict";
import { Agent, request as httpRequest } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import * as graphql from "graphql";
import { phones, Server } from "../server.ts";
import { Author, type Request } from "./agreement/documents.ts";
import { type Answer, defineScalars, runReference, untold } from "./agreement/reference.ts";

const firstSeed = Number(process.env.FIRST_SEED ?? 0);
const seeds = Number(process.env.SEEDS ?? 400);
const maxErrors = 20;

const everyError = (answer: Answer, pattern: RegExp) => answer.errors!.every(({ message }) => pattern.test(message));

/** What the server accepts and graphql-js refuses, by the reference's errors. */
const leniencies: Record<string, RegExp> = {
  "a number in quotes": /got invalid value "2".*(Int|Float) cannot represent/,
  "a number as text": /got invalid value [\d.]+\b.*(String|ID) cannot represent/,
  "a default that is never used": /^(Int cannot represent non 32-bit|Expected value of type "(Time|Date))/,
};

/** What the server refuses before anything runs, and graphql-js runs, by the server's error. */
const refusals: Record<string, RegExp> = {
  "a query past a limit": /^the query (could return|repeats)|^a request may run at most/,
  "a null variable in a non-null place": /^(?!variable\.).* cannot be null$|decides a @skip/,
};

test("the server agrees with graphql-js on random requests", async (t) => {
  // This sends more requests in a minute than a user may.
  const server = await Server.start(t, ["--demo", "--rate-limits=false"]);
  const reader = await server.signIn(phones.reader);
  const schema = graphql.buildClientSchema({ __schema: await server.ask("", graphql.getIntrospectionQuery()) });
  defineScalars(schema);

  // node:http is several times quicker than fetch, and the reference asks thousands of questions.
  const agent = new Agent({ keepAlive: true });
  t.after(() => agent.destroy());
  const post = (token: string, request: Partial<Request>) =>
    new Promise<Answer>((resolve, reject) => {
      const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
      httpRequest(server.url, { method: "POST", agent, headers }, (response) => resolve(json(response) as Promise<Answer>))
        .on("error", reject)
        .end(JSON.stringify(request));
    });
  const asked = new Map<string, Promise<Answer>>();
  const askOnce = (token: string, query: string) => {
    if (!asked.has(token + query)) asked.set(token + query, post(token, { query }));
    return asked.get(token + query)!;
  };

  const ids: Record<string, string[]> = {};
  const things = await post(reader, {
    query: `{hotBlogs {edges {node {...N author {...N} comments {edges {node {...N}}} shop {...N vouchers {edges {node {...N}}}}}}}}
      fragment N on Node {__typename id}`,
  });
  JSON.stringify(things, (_, value) => {
    const kind = value?.id && value.__typename.toLowerCase();
    if (kind) ids[kind] = [...(ids[kind] ?? []), value.id];
    return value;
  });

  const counts = { refused: 0, clean: 0, withErrors: 0 };
  for (let seed = firstSeed; seed < firstSeed + seeds; seed++) {
    // Mutations are a guest's, so that they change nothing that a query reads.
    const kind = seed % 5 === 0 ? "mutation" : "query";
    const token = kind === "query" && seed % 3 > 0 ? reader : "";
    const request = new Author(schema, ids, seed).request(kind);
    const ours = await post(token, request);
    const theirs = await runReference(schema, request, (query) => askOnce(token, query));
    const context = `seed ${seed}: ${JSON.stringify({ request, ours: ours.errors, theirs: theirs.errors }, null, 1)}`;

    if ("data" in ours && "data" in theirs) {
      assert.equal(JSON.stringify(ours.data), JSON.stringify(theirs.data), context);
      assertSameErrorPaths(ours, theirs, context);
      counts[ours.errors ? "withErrors" : "clean"]++;
    } else if ("data" in ours) {
      assert.ok(everyError(theirs, anyOf(leniencies)), context);
    } else if ("data" in theirs) {
      assert.ok(everyError(ours, anyOf(refusals)), context);
    } else {
      assert.notEqual(ours.errors![0].extensions?.code, "INTERNAL", context);
      counts.refused++;
    }
  }
  t.diagnostic(JSON.stringify(counts));
  assert.ok(Math.min(...Object.values(counts)) > seeds / 10, JSON.stringify(counts));
});

function anyOf(patterns: Record<string, RegExp>): RegExp {
  return new RegExp(Object.values(patterns).map(({ source }) => source).join("|"));
}

/** Once an error has made an object null, the specification lets other errors within that object be left out. */
function assertSameErrorPaths(ours: Answer, theirs: Answer, context: string): void {
  const ourPaths = (ours.errors ?? []).map(({ path }) => path!);
  const theirPaths = (theirs.errors ?? []).map(({ path }) => path!);
  if (ourPaths.length < maxErrors) {
    const told = (theirs.errors ?? []).filter(({ message }) => message !== untold);
    assert.deepEqual(told.map(({ path }) => String(path)).filter((path) => !ourPaths.map(String).includes(path)), [], context);
  }
  const nulledBy = (path: readonly (string | number)[]) => {
    const values = [ours.data];
    for (const step of path) values.push(values.at(-1)?.[step]);
    return String(path.slice(0, values.indexOf(null)));
  };
  const theirNulls = theirPaths.map(nulledBy);
  assert.deepEqual(ourPaths.map(nulledBy).filter((place) => !theirNulls.includes(place)), [], context);
}
