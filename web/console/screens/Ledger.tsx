import { Group } from "@mantine/core";
import { connection } from "@shared/client";
import { Complaint, messageOfCode, Unreachable } from "@shared/errors";
import { Action } from "@shared/form";
import { addDays, dateTime, fromSiteTime, money } from "@shared/format";
import { graphql } from "@shared/generated";
import type { LedgerKind } from "@shared/generated/graphql";
import { type Text, t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { Download } from "lucide-react";
import { Link } from "react-router";
import { Days, useDays } from "../parts/Days";
import { PagedSheet } from "../parts/Sheet";

const LEDGER = graphql(`
  query Ledger($from: Time!, $to: Time!, $after: String) {
    ledger(from: $from, to: $to, first: 50, after: $after) {
      edges { cursor node { at kind amount order { id number voucher { id shop { id name } } } } }
      pageInfo { ...More }
    }
  }
`);

const kindNames: Record<LedgerKind, Text> = {
  PAID: "Paid",
  REFUNDED: "Refunded",
  REFUND_FAILED: "Refund failed",
  REDEEMED: "Redeemed",
  REDEMPTION_UNDONE: "Redemption undone",
};

const codeOfStatus: Record<number, string> = {
  400: "BAD_USER_INPUT",
  401: "UNAUTHENTICATED",
  403: "FORBIDDEN",
  429: "RATE_LIMITED",
};

/** A plain link cannot carry the token, so the file is fetched and then saved. */
async function download(from: string, to: string): Promise<void> {
  const response = await fetch(`/ledger.csv?from=${from}&to=${to}`, { headers: connection().headers }).catch(() => {
    throw new Unreachable();
  });
  if (!response.ok) throw new Complaint(messageOfCode(codeOfStatus[response.status] ?? "UNAVAILABLE"));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `ledger-${from}-${to}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default function Ledger() {
  const { from, to } = useDays();
  const screen = useScreen(LEDGER, {
    from: fromSiteTime(`${from}T00:00`),
    to: fromSiteTime(`${addDays(to, 1)}T00:00`),
  });
  return (
    <>
      <Heading>{t("Ledger")}</Heading>
      <Group justify="space-between" align="end">
        <Days />
        <Action variant="default" leftSection={<Download size={16} />} onPress={() => download(from, to)}>
          {t("Download CSV")}
        </Action>
      </Group>
      <Loaded screen={screen}>
        {({ ledger }) => (
          <PagedSheet
            name={t("Ledger")}
            screen={screen}
            of={ledger}
            empty={t("No money moved on these days.")}
            columns={[
              { title: t("Time"), kind: "line", cell: ({ at }) => dateTime(at) },
              { title: t("Amount"), kind: "figure", cell: ({ amount }) => money(amount) },
              { title: t("Movement"), kind: "line", cell: ({ kind }) => t(kindNames[kind]) },
              { title: t("Shop"), kind: "line", cell: ({ order }) => order.voucher.shop.name },
              {
                title: t("Order number"),
                cell: ({ order }) => (
                  <Link className="link" to={`/orders?q=${order.number}`}>
                    {order.number}
                  </Link>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
