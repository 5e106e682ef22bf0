import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import * as graphql from "graphql";
import { binary, Server } from "../server.ts";

const committed = join(import.meta.dirname, "../../docs/schema.graphql");

test("the served schema", async (t) => {
  const server = await Server.start(t);
  const served = graphql.buildClientSchema({ __schema: await server.ask("", graphql.getIntrospectionQuery()) });
  const breaksAgainst = (file: string) => {
    const earlier = graphql.buildSchema(readFileSync(file, "utf8"));
    const newDefaults = graphql.findDangerousChanges(earlier, served).filter(({ type }) => type === "ARG_DEFAULT_VALUE_CHANGE");
    return [...graphql.findBreakingChanges(earlier, served), ...newDefaults];
  };

  await t.test("is valid", () => assert.deepEqual(graphql.validateSchema(served), []));
  await t.test("breaks nothing in docs/schema.graphql", () => assert.deepEqual(breaksAgainst(committed), []));
  await t.test("is the one in docs/schema.graphql", () => {
    assert.equal(execFileSync(binary, ["schema"], { encoding: "utf8" }), readFileSync(committed, "utf8"), "run: npm run schema");
  });
  await t.test("describes everything", () => {
    const bare: string[] = [];
    const check = (node: any) => void (node.description || bare.push(node.name.value));
    graphql.visit(graphql.parse(graphql.printSchema(served)), {
      enter: (node) => void (/(Type|Field|Value)Definition$/.test(node.kind) && check(node)),
    });
    assert.deepEqual(bare, []);
  });
});

test("the Relay compiler accepts a paginated fragment", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "relay-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "schema.graphql"), readFileSync(committed));
  writeFileSync(join(folder, "relay.config.json"), JSON.stringify({ src: ".", schema: "schema.graphql", language: "typescript" }));
  writeFileSync(
    join(folder, "Profile.ts"),
    `graphql\`fragment Profile_user on User @refetchable(queryName: "ProfileQuery")
      @argumentDefinitions(first: {type: "Int", defaultValue: 10}, after: {type: "String"}) {
      blogs(first: $first, after: $after) @connection(key: "Profile_blogs") { edges { node { title } } }
    }\``,
  );
  execFileSync(join(import.meta.dirname, "../node_modules/.bin/relay-compiler"), ["--noWatchman"], { cwd: folder });
  assert.ok(existsSync(join(folder, "__generated__/ProfileQuery.graphql.ts")));
});
