import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { relayStylePagination } from "@apollo/client/utilities";
import { hasRealStores, newStores, phones, Server } from "../server.ts";

function connect(server: Server, token: string, link = new ApolloLink((operation, forward) => forward(operation))) {
  const sent: any[] = [];
  const http = new HttpLink({
    uri: server.url,
    headers: { Authorization: `Bearer ${token}` },
    fetch(url, request) {
      sent.push(JSON.parse(String(request?.body)));
      return fetch(url, request);
    },
  });
  const cache = new InMemoryCache({ typePolicies: { Query: { fields: { feed: relayStylePagination() } } } });
  return { sent, client: new ApolloClient({ link: link.concat(http), cache }) };
}

test("the normalised cache shows a like and a follow with no refetch", async (t) => {
  const server = await Server.start(t);
  const { client, sent } = connect(server, await server.signIn("13900000000"));
  const query = gql`{ hotBlogs(first: 1) { edges { node { id isLiked likeCount author { id isFollowing } } } } }`;
  const read = async () => (await client.query<any>({ query })).data.hotBlogs.edges[0].node;

  const before = await read();
  await client.mutate({ mutation: gql`mutation { likeBlog(id: "${before.id}") { blog { id isLiked likeCount } } }` });
  await client.mutate({ mutation: gql`mutation { followUsers(ids: ["${before.author.id}"]) { users { id isFollowing } } }` });
  const after = await read();

  assert.deepEqual([before.isLiked, before.author.isFollowing], [false, false]);
  assert.deepEqual([after.isLiked, after.author.isFollowing, after.likeCount], [true, true, before.likeCount + 1]);
  assert.equal(sent.length, 3);
});

test("relayStylePagination pages the feed", async (t) => {
  const server = await Server.start(t);
  const token = await server.signIn(phones.reader);
  const { client, sent } = connect(server, token);
  const query = gql`query ($after: String) { feed(first: 2, after: $after) { edges { cursor node { id } } pageInfo { hasNextPage endCursor } } }`;
  const cached = () => client.readQuery<any>({ query }).feed;

  await client.query({ query });
  while (cached().pageInfo.hasNextPage) {
    await client.query({ query, variables: { after: cached().pageInfo.endCursor }, fetchPolicy: "network-only" });
  }
  const ids = ({ edges }: any) => edges.map(({ node }: any) => node.id);
  assert.deepEqual(ids(cached()), ids(await server.ask(token, "{ feed(first: 100) { edges { node { id } } } }")));
  assert.ok(sent.length > 1);
});

test("a query persisted on one instance is known to another", { skip: !hasRealStores }, async (t) => {
  const stores = await newStores();
  const sentTexts = async () => {
    const server = await Server.start(t, [], stores);
    const { client, sent } = connect(server, "", new PersistedQueryLink({ sha256: (text) => createHash("sha256").update(text).digest("hex") }));
    assert.equal((await client.query<any>({ query: gql`{ site { currency } }` })).data.site.currency, "CNY");
    return sent.map((body) => "query" in body);
  };
  assert.deepEqual(await sentTexts(), [false, true]);
  assert.deepEqual(await sentTexts(), [false]);
});
