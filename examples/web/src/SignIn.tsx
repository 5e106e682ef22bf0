import { useMutation } from "@apollo/client/react";
import { type ReactElement, useState } from "react";
import { LOGIN, SEND_CODE } from "./operations";
import { storeToken } from "./token";

export function SignIn(): ReactElement {
  const [phone, setPhone] = useState("");
  const [code, setCode] = useState("");
  const [news, setNews] = useState<{ role: "status" | "alert"; text: string }>();
  const onError = (error: { message: string }): void => setNews({ role: "alert", text: error.message });

  const [sendCode, sending] = useMutation(SEND_CODE, {
    variables: { phone },
    onError,
    onCompleted({ sendLoginCode: { devCode, userErrors } }) {
      if (userErrors[0]) return onError(userErrors[0]);
      setCode(devCode ?? ""); // Only a server with --dev hands it out.
      setNews({ role: "status", text: devCode ? "The server filled in the code." : `A code is on its way to ${phone}.` });
    },
  });
  const [login, loggingIn] = useMutation(LOGIN, {
    variables: { phone, code },
    onError,
    onCompleted: ({ login }) => (login.token ? storeToken(login.token) : onError(login.userErrors[0])),
  });

  return (
    <>
      <form action={() => void sendCode()}>
        <label>
          Phone
          <input type="tel" required value={phone} onChange={(event) => setPhone(event.target.value)} />
        </label>
        <button disabled={sending.loading}>{sending.loading ? "Sending…" : "Send code"}</button>
      </form>
      <form action={() => void login()}>
        <label>
          Code
          <input
            autoComplete="one-time-code"
            inputMode="numeric"
            required
            value={code}
            onChange={(event) => setCode(event.target.value)}
          />
        </label>
        <button disabled={loggingIn.loading}>Sign in</button>
      </form>
      {news && !sending.loading && <p role={news.role}>{news.text}</p>}
    </>
  );
}
