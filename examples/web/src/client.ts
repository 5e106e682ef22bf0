import { ApolloClient, ApolloLink, CombinedGraphQLErrors, HttpLink, InMemoryCache } from "@apollo/client";
import { ErrorLink } from "@apollo/client/link/error";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { createClient } from "graphql-ws";

const url: string = import.meta.env.VITE_API_URL ?? "http://127.0.0.1:8080/graphql";

export const token = localStorage.getItem("token");

/** Reloads the page, so that nothing cached for one user is shown to the next. */
export function setToken(next: string | null): void {
  if (next) localStorage.setItem("token", next);
  else localStorage.removeItem("token");
  location.reload();
}

const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};

const signOutOnExpiry = new ErrorLink(({ error }) => {
  if (CombinedGraphQLErrors.is(error) && error.errors[0]?.extensions?.code === "UNAUTHENTICATED") setToken(null);
});

// The subscriber reconnects, not this client, since only it knows the cursor to resume from.
const socket = createClient({ url: url.replace(/^http/, "ws"), connectionParams: headers, retryAttempts: 0 });

export const client = new ApolloClient({
  link: signOutOnExpiry.concat(
    ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(socket),
      new HttpLink({ uri: url, headers }),
    ),
  ),
  cache: new InMemoryCache({ typePolicies: { Query: { fields: { feed: relayStylePagination() } } } }),
});
