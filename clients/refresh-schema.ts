// Rewrites docs/schema.graphql from the binary, unless that would break a client.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSchema, findBreakingChanges } from "graphql";
import { binary } from "./server.ts";

const committed = new URL("../docs/schema.graphql", import.meta.url);
const printed = execFileSync(binary, ["schema"], { encoding: "utf8" });
const breaks = findBreakingChanges(buildSchema(readFileSync(committed, "utf8")), buildSchema(printed));
if (breaks.length > 0) throw new Error(breaks.map(({ description }) => description).join("\n"));
writeFileSync(committed, printed);
