import { ApolloClient, ApolloLink, CombinedGraphQLErrors, HttpLink, InMemoryCache } from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { type Client as Socket, createClient } from "graphql-ws";
import { forgetToken } from "./token";

const url: string = import.meta.env.VITE_API_URL ?? "http://127.0.0.1:8080/graphql";

/** A network can drop all traffic and close nothing. After this many milliseconds of silence, we give up. */
const patience = 15_000;

const fetchOrGiveUp: typeof fetch = (input, request) =>
  fetch(input, { ...request, signal: AbortSignal.timeout(patience) }).catch((cause: unknown) => {
    throw new Error("The server does not answer.", { cause });
  });

function createSocket(connectionParams: Record<string, string>): Socket {
  let watchdog: number | undefined;
  const expectMessage = (): void => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => socket.terminate(), patience);
  };
  const socket = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams,
    keepAlive: 10_000, // Each ping gets a pong, so a healthy socket is never silent for long.
    retryAttempts: 0, // The subscriber reconnects, since only it knows the cursor to resume from.
    on: { connecting: expectMessage, message: expectMessage, closed: () => clearTimeout(watchdog) },
  });
  return socket;
}

/** Each token gets its own client, so nothing cached for one user is shown to the next. */
export function connect(token: string | null): { client: ApolloClient; socket: Socket } {
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  const socket = createSocket(headers);
  const signOutOnExpiry = new ErrorLink(({ error }) => {
    if (CombinedGraphQLErrors.is(error) && error.errors[0]?.extensions?.code === "UNAUTHENTICATED") forgetToken(token);
  });
  const transport = ApolloLink.split(
    ({ operationType }) => operationType === "subscription",
    new GraphQLWsLink(socket),
    new HttpLink({ uri: url, headers, fetch: fetchOrGiveUp }),
  );
  const cache = new InMemoryCache({ typePolicies: { Query: { fields: { feed: relayStylePagination() } } } });
  return { client: new ApolloClient({ link: signOutOnExpiry.concat(transport), cache }), socket };
}
