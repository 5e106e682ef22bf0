import { ApolloClient, ApolloLink, CombinedGraphQLErrors, HttpLink, InMemoryCache } from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { createClient, type Client as Socket } from "graphql-ws";
import { Unreachable } from "./errors";
import { setReachable } from "./notice";
import { sessionEnded, token } from "./session";

/** A network can drop all traffic and close nothing. After this many milliseconds of silence, we give up. */
const patience = 15_000;

const fetchOrGiveUp: typeof fetch = async (input, request) => {
  try {
    const response = await fetch(input, { ...request, signal: AbortSignal.timeout(patience) });
    setReachable(true);
    return response;
  } catch (cause) {
    setReachable(false);
    throw new Unreachable("The server does not answer.", { cause });
  }
};

function createSocket(connectionParams: Record<string, string>): Socket {
  let watchdog: number | undefined;
  const expectMessage = (): void => {
    clearTimeout(watchdog);
    watchdog = window.setTimeout(() => socket.terminate(), patience);
  };
  const socket = createClient({
    url: `${location.origin.replace(/^http/, "ws")}/graphql`,
    connectionParams,
    keepAlive: 10_000, // Each ping gets a pong, so a healthy socket is never silent for long.
    retryAttempts: 0, // A subscriber reconnects, since only it knows the cursor to resume from.
    on: {
      connecting: expectMessage,
      connected: () => setReachable(true),
      message: expectMessage,
      closed: () => clearTimeout(watchdog),
    },
  });
  return socket;
}

/** Each set of arguments is a list of its own, which later pages extend. */
function paged(fields: string) {
  const policy = relayStylePagination((args) => Object.keys(args ?? {}).filter((name) => name !== "after"));
  return { fields: Object.fromEntries(fields.split(/\s+/).map((field) => [field, policy])) };
}

function createCache(): InMemoryCache {
  return new InMemoryCache({
    typePolicies: {
      Query: paged(`feed trendingBlogs latestBlogs searchBlogs searchUsers shops vouchers orders redemptions ledger
        salesByShop failedRefunds reports shopRequests duplicateShops closedShops adminActs`),
      Viewer: paged("orders notifications savedShops shopRequests blockedUsers"),
      User: paged("blogs likedBlogs followers following commonFollows"),
      Shop: paged("reviews photos allVouchers"),
      Blog: paged("comments"),
      Image: { keyFields: ["url"] },
    },
  });
}

export interface Connection {
  client: ApolloClient;
  socket: Socket;
  headers: Record<string, string>;
}

function connect(bearer: string | null): Connection {
  const headers: Record<string, string> = bearer ? { Authorization: `Bearer ${bearer}` } : {};
  const socket = createSocket(headers);
  const watchSession = new ErrorLink(({ error }) => {
    if (CombinedGraphQLErrors.is(error) && error.errors[0]?.extensions?.code === "UNAUTHENTICATED")
      sessionEnded(bearer);
  });
  const transport = ApolloLink.split(
    ({ operationType }) => operationType === "subscription",
    new GraphQLWsLink(socket),
    new HttpLink({ uri: "/graphql", headers, fetch: fetchOrGiveUp }),
  );
  return { client: new ApolloClient({ link: watchSession.concat(transport), cache: createCache() }), socket, headers };
}

let current = connect(token.get());
token.subscribe(() => {
  current = connect(token.get());
});

/** Each token gets its own, so nothing cached for one person is shown to the next. */
export const connection = (): Connection => current;
