import { useMutation } from "@apollo/client/react";
import { type ReactElement, useState } from "react";
import { setToken } from "./client";
import { LOGIN, SEND_CODE } from "./operations";

export function SignIn(): ReactElement {
  const [phone, setPhone] = useState("");
  const [code, setCode] = useState("");
  const [problem, setProblem] = useState<string>();
  const onError = (error: { message: string }): void => setProblem(error.message);

  const [sendCode] = useMutation(SEND_CODE, {
    variables: { phone },
    onError,
    onCompleted({ sendLoginCode }) {
      setProblem(sendLoginCode.userErrors[0]?.message);
      setCode(sendLoginCode.devCode ?? ""); // only a server with --dev hands it out
    },
  });
  const [login] = useMutation(LOGIN, {
    variables: { phone, code },
    onError,
    onCompleted: ({ login }) => (login.token ? setToken(login.token) : setProblem(login.userErrors[0]?.message)),
  });

  return (
    <>
      <form action={() => void sendCode()}>
        <label>Phone <input type="tel" required value={phone} onChange={(event) => setPhone(event.target.value)} /></label>
        <button>Send code</button>
      </form>
      <form action={() => void login()}>
        <label>Code <input autoComplete="one-time-code" required value={code} onChange={(event) => setCode(event.target.value)} /></label>
        <button>Sign in</button>
      </form>
      {problem && <p role="alert">{problem}</p>}
    </>
  );
}
