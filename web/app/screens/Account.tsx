import { Button, Group, Stack, Text, TextInput, Title } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { change, run } from "@shared/api";
import { CodeInput } from "@shared/CodeInput";
import { Dialog } from "@shared/Dialog";
import { Action } from "@shared/form";
import { dateTime } from "@shared/format";
import { graphql } from "@shared/generated";
import type { AccountQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { signOut } from "@shared/session";
import { type ReactNode, useState } from "react";

const ACCOUNT = graphql(`query Account { viewer { id phone dataExport { requestedAt url expiresAt } } }`);
const CHANGE_PHONE = graphql(`
  mutation ChangePhone($phone: String!, $code: String!, $currentCode: String!) {
    result: changePhone(phone: $phone, code: $code, currentCode: $currentCode) { viewer { id phone } userErrors { ...Refusal } }
  }
`);
const EXPORT = graphql(`mutation Export { result: requestDataExport { userErrors { ...Refusal } } }`);
const LEAVE = graphql(
  `mutation Leave($code: String!) { result: deleteAccount(code: $code) { userErrors { ...Refusal } } }`,
);

type Viewer = NonNullable<AccountQuery["viewer"]>;

function Section({ title, text, children }: { title: string; text: string; children: ReactNode }) {
  return (
    <Stack component="section" className="card" gap="xs">
      <Title order={2}>{title}</Title>
      <Text size="sm" c="dimmed">
        {text}
      </Text>
      <Group gap="xs">{children}</Group>
    </Stack>
  );
}

function Phone({ viewer }: { viewer: Viewer }) {
  const [phone, setPhone] = useState("");
  return (
    <Section title={t("Phone")} text={viewer.phone}>
      <Dialog
        label={t("Change phone")}
        warning={t("You will be signed out on your other devices.")}
        onSubmit={({ text }) => run(CHANGE_PHONE, { phone, code: text("code"), currentCode: text("currentCode") })}
      >
        <CodeInput name="currentCode" label={t("Code for your present phone")} phone={viewer.phone} />
        <TextInput
          type="tel"
          label={t("New phone")}
          value={phone}
          onChange={(event) => setPhone(event.target.value)}
          required
        />
        <CodeInput name="code" label={t("Code for the new phone")} phone={phone} />
      </Dialog>
    </Section>
  );
}

function Export({ viewer: { dataExport }, reload }: { viewer: Viewer; reload: () => void }) {
  const isPacking = Boolean(dataExport && !dataExport.url);
  useInterval(() => isPacking && reload(), 1500, { autoInvoke: true });
  const text = dataExport?.expiresAt
    ? t("Your archive is kept until {{time}}.", { time: dateTime(dataExport.expiresAt) })
    : t(isPacking ? "Your archive is being packed." : "Get all that this site holds of you, in one archive.");
  return (
    <Section title={t("Your data")} text={text}>
      {dataExport?.url && (
        <Button component="a" href={dataExport.url} download>
          {t("Download")}
        </Button>
      )}
      <Action variant="default" disabled={isPacking} onPress={() => change(EXPORT, {})}>
        {t("Export my data")}
      </Action>
    </Section>
  );
}

export default function Account() {
  const screen = useScreen(ACCOUNT, {});
  const consequence = t("Your profile, blogs, comments, photos and follows will be gone for good.");
  async function leave(code: string): Promise<void> {
    await run(LEAVE, { code });
    signOut();
    notify(t("Your account has been deleted."));
  }
  return (
    <Stack className="narrow" gap="sm">
      <Heading>{t("Phone and data")}</Heading>
      <Loaded screen={screen}>
        {({ viewer }) =>
          viewer && (
            <>
              <Phone viewer={viewer} />
              <Export viewer={viewer} reload={screen.retry} />
              <Section title={t("Leaving")} text={consequence}>
                <Dialog
                  label={t("Delete my account")}
                  isDangerous
                  warning={consequence}
                  onSubmit={({ text }) => leave(text("code"))}
                >
                  <CodeInput name="code" label={t("Code")} phone={viewer.phone} />
                </Dialog>
              </Section>
            </>
          )
        }
      </Loaded>
    </Stack>
  );
}
