import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { cacheExchange, Client, type Exchange, fetchExchange, subscriptionExchange } from "@urql/core";
import { cacheExchange as graphcache } from "@urql/exchange-graphcache";
import { relayPagination } from "@urql/exchange-graphcache/extras";
import { createClient as createSocketClient } from "graphql-ws";
import WebSocket from "ws";
import { phones, Server } from "../server.ts";

const caches: Record<string, () => Exchange> = {
  "the document cache": () => cacheExchange,
  Graphcache: () => graphcache({ keys: { Location: () => null }, resolvers: { Query: { feed: relayPagination() } } }),
};

const FEED = `query ($after: String) {
  feed(first: 2, after: $after) { headCursor edges { node { id isLiked } } pageInfo { hasNextPage endCursor } }
}`;
const UPDATES = "subscription ($since: String) { feedUpdated(since: $since) { cursor blog { id title } } }";
const ids = ({ edges }: any): string[] => edges.map(({ node }: any) => node.id);

for (const [name, cache] of Object.entries(caches)) {
  test(`urql with ${name}`, async (t) => {
    const server = await Server.start(t);
    const [reader, friend] = [await server.signIn(phones.reader), await server.signIn(phones.friend)];
    const headers = { Authorization: `Bearer ${reader}` };
    const warn = t.mock.method(console, "warn");
    const connect = (exchanges: Exchange[] = [], options = {}) =>
      new Client({ url: server.url, exchanges: [cache(), fetchExchange, ...exchanges], fetchOptions: { headers }, ...options });
    const client = connect();

    await t.test("queries, and is answered with JSON and its statuses", async () => {
      const { data } = await client.query("{ shops(first: 1) { edges { node { id location { latitude } } } } }", {});
      assert.equal(Math.round(data.shops.edges[0].node.location.latitude), 30);
      const { error } = await client.query("{ site { nothing } }", {});
      assert.equal(error?.graphQLErrors[0].extensions.code, "GRAPHQL_VALIDATION_FAILED");
      assert.equal(error?.response.status, 400);
      assert.match(error?.response.headers.get("Content-Type"), /json/);
    });

    await t.test("pages", async () => {
      const seen = new Set<string>();
      let feed: any;
      do {
        feed = (await client.query(FEED, { after: feed?.pageInfo.endCursor })).data.feed;
        for (const id of ids(feed)) seen.add(id);
      } while (feed.pageInfo.hasNextPage);
      const all = ids(await server.ask(reader, "{ feed(first: 100) { edges { node { id } } } }"));
      assert.ok(all.length > 4);
      assert.deepEqual([...seen], all);
      if (name === "Graphcache") assert.deepEqual(ids(feed), all);
    });

    await t.test("mutates, and its cache shows the change", async () => {
      const first = async () => (await client.query(FEED, {})).data.feed.edges[0].node;
      const { id, isLiked } = await first();
      const like = "mutation ($id: ID!) { likeBlog(id: $id) { blog { id isLiked } userErrors { code } } }";
      assert.deepEqual((await client.mutation(like, { id })).data.likeBlog.userErrors, []);
      assert.deepEqual([isLiked, (await first()).isLiked], [false, true]);
    });

    const socket = createSocketClient({ url: server.url.replace("http", "ws"), webSocketImpl: WebSocket, connectionParams: headers });
    t.after(() => socket.dispose());
    const overSocket = subscriptionExchange({
      forwardSubscription: (request) => ({
        subscribe: (sink) => ({ unsubscribe: socket.subscribe({ ...request, query: request.query ?? "" }, sink) }),
      }),
    });
    const subscribers = { WebSocket: connect([overSocket]), "server-sent events": connect([], { fetchSubscriptions: true }) };
    for (const [transport, subscriber] of Object.entries(subscribers)) {
      await t.test(`subscribes by ${transport}`, async () => {
        const { headCursor } = await server.ask<any>(reader, "{ feed { headCursor } }");
        const results = new EventEmitter();
        const arrived = once(results, "result");
        const { unsubscribe } = subscriber.subscription(UPDATES, { since: headCursor }).subscribe((result) => results.emit("result", result));
        await server.publish(friend, transport);
        const [{ data, error }] = await arrived;
        unsubscribe();
        assert.equal(error, undefined);
        assert.equal(data.feedUpdated.blog.title, transport);
      });
    }
    assert.deepEqual(warn.mock.calls.map((call) => call.arguments), []);
  });
}
