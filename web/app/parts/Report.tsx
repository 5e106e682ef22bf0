import { Radio, Stack, Textarea } from "@mantine/core";
import { run } from "@shared/api";
import { chosen } from "@shared/bits";
import { Dialog, quiet } from "@shared/Dialog";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { reasonNames } from "@shared/names";
import { notify } from "@shared/notice";
import { token } from "@shared/session";

const REPORT = graphql(`
  mutation Report($id: ID!, $reason: ReportReason!, $note: String) {
    result: report(id: $id, reason: $reason, note: $note) { userErrors { ...Refusal } }
  }
`);

export function Report({ id }: { id: string }) {
  if (!token.get()) return null;
  return (
    <Dialog
      label={t("Report")}
      button={quiet}
      warning={t("The moderators will look at it. Nobody is told who reported it.")}
      onSubmit={async (values) => {
        await run(REPORT, { id, reason: chosen(reasonNames, values.text("reason")), note: values.optional("note") });
        notify(t("Thank you. The moderators have been told."));
      }}
    >
      <Radio.Group name="reason" label={t("Reason")} defaultValue="SPAM">
        <Stack gap="xs" mt="xs">
          {Object.entries(reasonNames).map(([value, name]) => (
            <Radio key={value} value={value} label={t(name)} />
          ))}
        </Stack>
      </Radio.Group>
      <Textarea name="note" label={t("Note")} />
    </Dialog>
  );
}
