import { ApolloProvider } from "@apollo/client/react";
import { type ReactElement, useReducer, useState } from "react";
import { createRoot } from "react-dom/client";
import { connect } from "./client";
import { Feed } from "./Feed";
import { SignIn } from "./SignIn";
import { useToken } from "./token";

function App(): ReactElement {
  const token = useToken();
  const [resets, reset] = useReducer((count: number) => count + 1, 0);
  // A new key starts afresh, with an empty cache: for another user, or when the feed has missed too much.
  return <Session key={`${token} ${resets}`} token={token} onReset={reset} />;
}

function Session({ token, onReset }: { token: string | null; onReset: () => void }): ReactElement {
  const [{ client, socket }] = useState(() => connect(token));
  return (
    <ApolloProvider client={client}>
      {token ? <Feed token={token} socket={socket} onReset={onReset} /> : <SignIn />}
    </ApolloProvider>
  );
}

createRoot(document.getElementById("app")!).render(<App />);
