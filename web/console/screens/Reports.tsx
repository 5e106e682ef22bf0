import { Badge, Group, Kbd, Stack, Text, TextInput } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { change } from "@shared/api";
import { chosen, Details, Spread, Tabs, useFilters, When } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { graphql } from "@shared/generated";
import type { ReportCardFragment } from "@shared/generated/graphql";
import { t, type Text as Words } from "@shared/i18n";
import { reasonNames } from "@shared/names";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { useEffect, useRef, useState } from "react";
import { Photos } from "../parts/Photos";
import { Suspend } from "../parts/Suspend";

graphql(`
  fragment ReportCard on Report {
    id status excerpt reasons notes reporterCount createdAt
    images { ...Photo }
    author { ...Author }
    resolvedBy { id nickname }
    subject { __typename id ... on Comment { blog { id } } }
  }
`);
const REPORTS = graphql(`
  query Reports($status: ReportStatus, $after: String) {
    reports(status: $status, first: 20, after: $after) { edges { cursor node { ...ReportCard } } pageInfo { ...More } }
  }
`);
const RESOLVE = graphql(`
  mutation ResolveReport($id: ID!, $uphold: Boolean!, $reason: String) {
    result: resolveReport(id: $id, uphold: $uphold, reason: $reason) { userErrors { ...Refusal } }
  }
`);

/** Each kind of subject has its name, what upholding does to it, and its folder in the app. */
const subjects: Record<string, [Words, Words, string?]> = {
  Blog: ["Blog", "The blog, its likes and its comments will be gone for good.", "blogs"],
  Comment: ["Comment", "The comment will be gone for good.", "blogs"],
  ShopReply: ["The shop's reply", "The reply will be gone for good."],
  User: ["Profile", "Their nickname, picture and description will be erased.", "people"],
  Voucher: ["Deal", "The deal is taken down for good, and its unused orders are refunded.", "deals"],
  Shop: ["Shop", "This only closes the report.", "shops"],
};

function Report({
  report,
  isCurrent,
  onFocus,
}: {
  report: ReportCardFragment;
  isCurrent: boolean;
  onFocus: () => void;
}) {
  const { id, subject, author } = report;
  const [kind, consequence, folder] = subjects[subject?.__typename ?? ""] ?? [
    "Already gone",
    "This only closes the report.",
  ];
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => void (isCurrent && card.current?.scrollIntoView({ block: "nearest" })), [isCurrent]);
  const key = (letter: string): string | undefined => (isCurrent ? letter : undefined);
  return (
    <Stack ref={card} component="article" className="card" gap="xs" aria-current={isCurrent} onFocus={onFocus}>
      <Spread>
        <Group gap="xs">
          <Text fw={600}>{t(kind)}</Text>
          {report.reasons.map((reason) => (
            <Badge key={reason}>{t(reasonNames[reason])}</Badge>
          ))}
        </Group>
        <When at={report.createdAt} />
      </Spread>
      <Details
        parts={[
          author && t("by {{name}}", { name: author.nickname }),
          t("{{count}} reports", { count: report.reporterCount }),
          report.resolvedBy && t("judged by {{name}}", { name: report.resolvedBy.nickname }),
        ]}
      />
      {report.excerpt && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll a long text.
        <blockquote className="evidence" tabIndex={0}>
          {report.excerpt}
        </blockquote>
      )}
      <Photos photos={report.images} />
      {[...new Set(report.notes)].map((note) => (
        <Text key={note} size="sm">
          <b>{t("Note")}</b> {note}
        </Text>
      ))}
      <Group gap="xs">
        {report.status === "OPEN" && (
          <>
            <Dialog
              label={t("Uphold")}
              button={{ size: "xs", variant: "filled" }}
              hotkey={key("u")}
              isDangerous
              warning={t(consequence)}
              onSubmit={({ text }) => change(RESOLVE, { id, uphold: true, reason: text("reason") })}
            >
              <TextInput name="reason" label={t("Reason, which its author is told")} required data-autofocus />
            </Dialog>
            <Dialog
              label={t("Dismiss")}
              button={{ size: "xs" }}
              hotkey={key("d")}
              warning={t("This only closes the report.")}
              onSubmit={({ optional }) => change(RESOLVE, { id, uphold: false, reason: optional("reason") })}
            >
              <TextInput name="reason" label={t("Reason")} data-autofocus />
            </Dialog>
          </>
        )}
        {author && <Suspend person={author} hotkey={key("s")} />}
        {subject && folder && (
          <Text
            component="a"
            className="link"
            size="sm"
            href={`/app/${folder}/${subject.__typename === "Comment" ? subject.blog.id : subject.id}`}
          >
            {t("See it in the app")}
          </Text>
        )}
      </Group>
    </Stack>
  );
}

export default function Reports() {
  const [params, setFilters] = useFilters();
  const tabs = { OPEN: t("Waiting"), UPHELD: t("Upheld"), DISMISSED: t("Dismissed") };
  const status = chosen(tabs, params.get("status"));
  const screen = useScreen(REPORTS, { status });
  const ids = screen.data?.reports?.edges.map(({ node }) => node.id) ?? [];
  const [wanted, setWanted] = useState(0);
  const place = Math.min(wanted, ids.length - 1);
  const move = (step: number): unknown =>
    document.querySelector("[role=dialog]") || setWanted(Math.max(0, place + step));
  useHotkeys([
    ["j", () => move(1)],
    ["k", () => move(-1)],
  ]);
  return (
    <>
      <Heading>{t("Reports")}</Heading>
      <Tabs options={tabs} value={status} onChange={(next) => setFilters({ status: next })} />
      <Text size="sm" c="dimmed" visibleFrom="sm">
        <Kbd>J</Kbd> <Kbd>K</Kbd> {t("Next and previous")} · <Kbd>U</Kbd> {t("Uphold")} · <Kbd>D</Kbd> {t("Dismiss")} ·{" "}
        <Kbd>S</Kbd> {t("Suspend")}
      </Text>
      <Loaded screen={screen}>
        {({ reports }) => (
          <List screen={screen} of={reports} empty={t("No reports")}>
            {({ node }) => (
              <Report
                key={node.id}
                report={node}
                isCurrent={node.id === ids[place]}
                onFocus={() => setWanted(ids.indexOf(node.id))}
              />
            )}
          </List>
        )}
      </Loaded>
    </>
  );
}
