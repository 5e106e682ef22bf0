import { NativeSelect, TextInput } from "@mantine/core";
import { change } from "@shared/api";
import { Dialog } from "@shared/Dialog";
import { Action } from "@shared/form";
import { now } from "@shared/format";
import { graphql } from "@shared/generated";
import type { AuthorFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";

graphql(`fragment Author on User { ...Person suspendedUntil }`);

const SUSPEND = graphql(`
  mutation Suspend($id: ID!, $until: Time, $reason: String) {
    result: suspendUser(id: $id, until: $until, reason: $reason) { user { ...Author } userErrors { ...Refusal } }
  }
`);

export function Suspend({ person, hotkey }: { person: AuthorFragment; hotkey?: string }) {
  const { id, nickname: name } = person;
  if (person.suspendedUntil) {
    return (
      <Action variant="default" size="xs" onPress={() => change(SUSPEND, { id, until: null })}>
        {t("Lift the suspension")}
      </Action>
    );
  }
  const lengths = { 1: t("A day"), 7: t("A week"), 30: t("A month"), 36500: t("For good") };
  return (
    <Dialog
      label={t("Suspend")}
      button={{ size: "xs" }}
      hotkey={hotkey}
      isDangerous
      warning={t("{{name}} will be hidden and unable to post, and is told the reason.", { name })}
      onSubmit={async ({ text }) => {
        const until = new Date(now() + Number(text("days")) * 86_400_000).toISOString();
        await change(SUSPEND, { id, until, reason: text("reason") });
        notify(t("{{name}} has been suspended.", { name }));
      }}
    >
      <TextInput name="reason" label={t("Reason")} required data-autofocus />
      <NativeSelect
        name="days"
        label={t("How long")}
        defaultValue="7"
        data={Object.entries(lengths).map(([value, label]) => ({ value, label }))}
      />
    </Dialog>
  );
}
