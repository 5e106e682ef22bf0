import { ApolloProvider } from "@apollo/client/react";
import { createRoot } from "react-dom/client";
import { client, token } from "./client";
import { Feed } from "./Feed";
import { SignIn } from "./SignIn";

createRoot(document.getElementById("app")!).render(
  <ApolloProvider client={client}>{token ? <Feed /> : <SignIn />}</ApolloProvider>,
);
