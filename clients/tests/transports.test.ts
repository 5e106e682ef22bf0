import assert from "node:assert/strict";
import { EventEmitter, on } from "node:events";
import { test } from "node:test";
import { auditServer } from "graphql-http";
import { createClient as createSSEClient } from "graphql-sse";
import { createClient as createSocketClient } from "graphql-ws";
import { SubscriptionClient } from "subscriptions-transport-ws";
import WebSocket from "ws";
import { phones, Server } from "../server.ts";

test("the GraphQL over HTTP audit passes whole", async (t) => {
  const results = await auditServer({ url: (await Server.start(t)).url });
  assert.deepEqual(results.filter(({ status }) => status !== "ok").map(({ name }) => name), []);
  assert.ok(results.length >= 61);
});

const clients = {
  "graphql-ws": (url: string, headers: Record<string, string>, retryWait: () => Promise<void>) =>
    createSocketClient({ url: url.replace("http", "ws"), webSocketImpl: WebSocket, connectionParams: headers, retryWait }),
  "graphql-sse": (url: string, headers: Record<string, string>, retry: () => Promise<void>) => createSSEClient({ url, headers, retry }),
};

for (const [name, connect] of Object.entries(clients)) {
  test(`${name} reconnects by itself and, with since, misses nothing`, { timeout: 60_000 }, async (t) => {
    const server = await Server.start(t);
    const [reader, friend] = [await server.signIn(phones.reader), await server.signIn(phones.friend)];
    let allowRetry = () => {};
    const retryAllowed = new Promise<void>((resolve) => (allowRetry = resolve));
    const client = connect(server.url, { Authorization: `Bearer ${reader}` }, () => retryAllowed);

    // Both libraries send this same object again when they reconnect.
    const variables = { since: (await server.ask<any>(reader, "{ feed { headCursor } }")).headCursor };
    const arrivals = new EventEmitter();
    const titles = on(arrivals, "title");
    const nextTitle = async () => (await titles.next()).value![0];
    const stop = client.subscribe<any>(
      { query: "subscription ($since: String) { feedUpdated(since: $since) { cursor blog { title } } }", variables },
      {
        next({ data }) {
          variables.since = data.feedUpdated.cursor;
          arrivals.emit("title", data.feedUpdated.blog.title);
        },
        error: (error) => arrivals.emit("error", error),
        complete() {},
      },
    );

    await server.publish(friend, "before");
    assert.equal(await nextTitle(), "before");
    await server.stop();
    await server.run();
    const missed = ["one", "two", "three"];
    for (const title of missed) await server.publish(friend, title);
    allowRetry();
    for (const title of missed) assert.equal(await nextTitle(), title);
    await server.publish(friend, "after");
    assert.equal(await nextTitle(), "after");
    stop();
    await client.dispose();
  });
}

test("subscriptions-transport-ws subscribes, replaces a subscription and stops it", { timeout: 60_000 }, async (t) => {
  // The client must close before the server does, or it leaves a timer running for good.
  let client: SubscriptionClient | undefined;
  t.after(() => client?.close());
  const server = await Server.start(t);
  const [reader, friend] = [await server.signIn(phones.reader), await server.signIn(phones.friend)];
  const { headCursor } = await server.ask<any>(reader, "{ feed { headCursor } }");
  await server.publish(friend, "Replayed");
  const connectionParams = { Authorization: `Bearer ${reader}` };
  client = new SubscriptionClient(server.url.replace("http", "ws"), { connectionParams }, WebSocket);
  const messages = on(client.client, "message");
  const next = async (type: string) => {
    for (;;) {
      const message = JSON.parse((await messages.next()).value![0]);
      if (message.type === type) return message;
    }
  };
  const selecting = (fields: string) => ({ query: `subscription { feedUpdated(since: "${headCursor}") { ${fields} } }` });

  const results: any[] = [];
  const subscription = client.request(selecting("blog { title }")).subscribe({ next: (result) => results.push(result) });
  const { id } = await next("data");
  assert.equal(results[0].data.feedUpdated.blog.title, "Replayed");
  client.client.send(JSON.stringify({ type: "start", id, payload: selecting("kind") }));
  assert.deepEqual((await next("data")).payload.data, { feedUpdated: { kind: "PUBLISHED" } });
  subscription.unsubscribe();
  assert.equal((await next("complete")).id, id);
});
