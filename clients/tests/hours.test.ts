import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import OpeningHours from "opening_hours";
import { Server } from "../server.ts";

// The library reads hours by the clocks of this process.
const zone = "America/New_York";
process.env.TZ = zone;
const shared = process.env.TANDIAN_TEST_SHARED;
const adminPhone = "13800000099";

function readWithoutWarning(text: string): OpeningHours | undefined {
  try {
    const hours = new OpeningHours(text);
    return hours.getWarnings().length === 0 ? hours : undefined;
  } catch {
    return undefined;
  }
}

/** The ends of a week in which the clocks go back, noon of each day, and both sides of each change in the hours. */
function telltaleTimes(hours: OpeningHours): Date[] {
  const from = new Date("2026-10-28T00:00:00-04:00");
  const to = new Date("2026-11-04T00:00:00-05:00");
  const changes = hours.getOpenIntervals(from, to).flatMap(([opens, closes]) => [+opens, +closes]);
  const noons = Array.from({ length: 7 }, (_, day) => +from + (24 * day + 12) * 3_600_000);
  const repeatedHour = ["2026-11-01T01:15:00-04:00", "2026-11-01T01:15:00-05:00"].map(Date.parse);
  return [...changes.flatMap((time) => [time - 60_000, time]), ...noons, ...repeatedHour].map((time) => new Date(time));
}

test("isOpen agrees with the opening_hours library on New York's restaurants", { skip: !shared }, async (t) => {
  const { features } = JSON.parse(readFileSync(`${shared}/data/nyc-osm-restaurants.geojson`, "utf8"));
  const texts: string[] = features.flatMap(({ properties }: any) => (properties.name && properties.opening_hours) || []);
  // This sends more requests in a minute than a guest may.
  const server = await Server.start(t, ["--demo", "--rate-limits=false", "--time-zone", zone, "--admin-phones", adminPhone]);
  const admin = await server.signIn(adminPhone);
  const { edges } = await server.ask<any>(admin, "{ shops(first: 1) { edges { node { id } } } }");
  const id = edges[0].node.id;

  /** Gives the shop these hours, and asks about each time. A query may have only 30 aliases of a field. */
  async function askServer(text: string, times: Date[]): Promise<(boolean | null)[]> {
    const input = `{ openHours: ${JSON.stringify(text)} }`;
    await server.ask(admin, `mutation { updateShop(id: "${id}", input: ${input}) { shop { id } } }`);
    const answers: (boolean | null)[] = [];
    for (let first = 0; first < times.length; first += 30) {
      const fields = times.slice(first, first + 30).map((time, i) => `t${i}: isOpen(at: "${time.toISOString()}")`);
      const shop = await server.ask<Record<string, boolean | null>>("", `{ shop(id: "${id}") { ${fields.join(" ")} } }`);
      answers.push(...Object.values(shop));
    }
    return answers;
  }

  let readable = 0;
  let answered = 0;
  for (const text of new Set(texts)) {
    const hours = readWithoutWarning(text);
    if (!hours) continue;
    const shops = texts.filter((other) => other === text).length;
    readable += shops;
    const times = telltaleTimes(hours);
    const ours = await askServer(text, times);
    if (ours.every((isOpen) => isOpen === null)) continue;
    answered += shops;
    const disagreements = times.filter((time, i) => ours[i] !== hours.getState(time));
    assert.deepEqual(disagreements.map(String), [], text);
  }
  t.diagnostic(`isOpen answered for ${answered} of ${readable}`);
  assert.ok(readable > 600 && answered >= 0.97 * readable);
});
