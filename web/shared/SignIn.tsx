import { Stack, Text, TextInput, Title } from "@mantine/core";
import { useState } from "react";
import { Navigate, useSearchParams } from "react-router";
import { run } from "./api";
import { CodeInput, SEND_CODE } from "./CodeInput";
import { Action, Form } from "./form";
import { graphql } from "./generated";
import { t, type Text as Words } from "./i18n";
import { Heading, useScreen } from "./screen";
import { signIn, token } from "./session";

const SAMPLE_PEOPLE = graphql(`query SamplePeople { site { id samplePeople { phone nickname role } } }`);

const LOG_IN = graphql(`
  mutation LogIn($phone: String!, $code: String!) {
    result: login(phone: $phone, code: $code) { token userErrors { ...Refusal } }
  }
`);

const roleNames: Record<string, Words> = {
  "the admin": "Admin",
  "a newcomer": "Newcomer",
  "a blogger": "Blogger",
  "a manager": "Manager",
  "a cashier": "Cashier",
  "a moderator": "Moderator",
  "a cataloguer": "Catalogue",
  support: "Support",
  finance: "Finance",
};

async function logIn(phone: string, code: string): Promise<void> {
  signIn((await run(LOG_IN, { phone, code })).token ?? "");
}

const become = async (phone: string): Promise<void> => logIn(phone, (await run(SEND_CODE, { phone })).devCode ?? "");

export default function SignIn() {
  const [phone, setPhone] = useState("");
  const next = useSearchParams()[0].get("next") ?? "";
  const people = useScreen(SAMPLE_PEOPLE, {}).data?.site.samplePeople ?? [];
  // Only a path of our own is followed.
  if (token.get()) return <Navigate to={/^\/\w/.test(next) ? next : "/"} replace />;
  return (
    <Stack className="narrow">
      <Heading>{t("Sign in")}</Heading>
      <Text c="dimmed">{t("We text you a code. A new number gets a new account.")}</Text>
      <Form submit={t("Sign in")} onSubmit={(values) => logIn(phone, values.text("code"))}>
        <TextInput
          type="tel"
          label={t("Phone")}
          value={phone}
          onChange={(event) => setPhone(event.target.value)}
          autoComplete="tel"
          required
        />
        <CodeInput name="code" label={t("Code")} phone={phone} />
      </Form>
      {people.length > 0 && (
        <>
          <Title order={2} mt="md">
            {t("Or be someone of the sample town")}
          </Title>
          <div className="pairs">
            {people.map(({ phone, nickname, role }) => (
              <Action key={phone} variant="default" h={52} fw={400} onPress={() => become(phone)}>
                <span>
                  <b>{t(roleNames[role] ?? "Newcomer")}</b>
                  <Text component="span" display="block" size="xs" c="dimmed">
                    {nickname}
                  </Text>
                </span>
              </Action>
            ))}
          </div>
        </>
      )}
    </Stack>
  );
}
