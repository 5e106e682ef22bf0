import { Button, Group, Text, TextInput } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { useState } from "react";
import { run } from "./api";
import { graphql } from "./generated";
import { t } from "./i18n";
import { Problem } from "./screen";

export const SEND_CODE = graphql(`
  mutation SendCode($phone: String!) {
    result: sendLoginCode(phone: $phone) { devCode resendAfterSeconds userErrors { ...Refusal } }
  }
`);

/** An input for a texted code, with the button that sends one. */
export function CodeInput({ name, label, phone }: { name: string; label: string; phone: string }) {
  const [code, setCode] = useState("");
  const [wait, setWait] = useState(0);
  const [state, setState] = useState<{ isSending?: boolean; news?: string; error?: unknown }>({});
  useInterval(() => setWait((seconds) => Math.max(0, seconds - 1)), 1000, { autoInvoke: true });

  async function send(): Promise<void> {
    setState({ isSending: true });
    try {
      const { devCode, resendAfterSeconds } = await run(SEND_CODE, { phone });
      setCode(devCode ?? "");
      setWait(resendAfterSeconds ?? 0);
      setState({
        news: devCode ? t("The server filled in the code.") : t("A code is on its way to {{phone}}.", { phone }),
      });
    } catch (error) {
      setState({ error });
    }
  }

  return (
    <>
      <Group align="end" wrap="nowrap" gap="sm">
        <TextInput
          flex={1}
          name={name}
          label={label}
          value={code}
          onChange={(event) => setCode(event.target.value)}
          inputMode="numeric"
          autoComplete="one-time-code"
          required
        />
        <Button variant="default" onClick={send} loading={state.isSending} disabled={!phone.trim() || wait > 0}>
          {wait > 0 ? t("Again in {{seconds}} s", { seconds: wait }) : t("Send code")}
        </Button>
      </Group>
      {state.news && (
        <Text size="sm" c="dimmed" role="status">
          {state.news}
        </Text>
      )}
      <Problem error={state.error} />
    </>
  );
}
