import { change } from "@shared/api";
import { chosen, Tabs, useFilters } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { dateTime, money } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";
import { OrderCard } from "../parts/OrderCard";
import { PagedSheet } from "../parts/Sheet";

const DUE = graphql(`
  query RefundsDue($after: String) {
    orders(filter: { statuses: [REFUND_DUE] }, first: 20, after: $after) { edges { cursor node { ...DeskOrder } } pageInfo { ...More } }
  }
`);
const FAILED = graphql(`
  query FailedRefunds($after: String) {
    failedRefunds(first: 50, after: $after) {
      edges { cursor node { amount reference attempts lastAt order { id number } } }
      pageInfo { ...More }
    }
  }
`);
const TAKE_OVER = graphql(`
  mutation TakeOverRefund($reference: String!) { result: takeOverRefund(reference: $reference) { userErrors { ...Refusal } } }
`);

function TakeOver({ reference, amount }: { reference: string; amount: number }) {
  return (
    <Dialog
      label={t("Return it by hand")}
      button={{ size: "xs" }}
      isDangerous
      warning={t(
        "The server stops trying, and books {{amount}} as returned. After that, send the money to the buyer yourself.",
        { amount: money(amount) },
      )}
      onSubmit={() => change(TAKE_OVER, { reference })}
    />
  );
}

function Due() {
  const screen = useScreen(DUE, {});
  return (
    <Loaded screen={screen}>
      {({ orders }) => (
        <List screen={screen} of={orders} empty={t("Nothing is owed.")}>
          {({ node }) => <OrderCard key={node.id} order={node} />}
        </List>
      )}
    </Loaded>
  );
}

function Failed() {
  const screen = useScreen(FAILED, {});
  return (
    <Loaded screen={screen}>
      {({ failedRefunds }) => (
        <PagedSheet
          name={t("Failed refunds")}
          screen={screen}
          of={failedRefunds}
          empty={t("No refund is failing.")}
          columns={[
            {
              title: t("Order number"),
              cell: ({ order }) => (
                <Link className="link" to={`/orders?q=${order.number}`}>
                  {order.number}
                </Link>
              ),
            },
            { title: t("Amount"), kind: "figure", cell: ({ amount }) => money(amount) },
            { title: t("Attempts"), kind: "figure", cell: ({ attempts }) => attempts },
            { title: t("Time"), kind: "line", cell: ({ lastAt }) => dateTime(lastAt) },
            { title: t("Payment"), cell: ({ reference }) => reference },
            {
              title: t("Refunds"),
              cell: ({ reference, amount }) => <TakeOver reference={reference} amount={amount} />,
            },
          ]}
        />
      )}
    </Loaded>
  );
}

export default function Owed() {
  const [params, setFilters] = useFilters();
  const tabs = { due: t("Refunds due"), failed: t("Failed refunds") };
  const tab = chosen(tabs, params.get("tab"));
  return (
    <>
      <Heading>{t("Owed")}</Heading>
      <Tabs options={tabs} value={tab} onChange={(next) => setFilters({ tab: next })} />
      {tab === "due" ? <Due /> : <Failed />}
    </>
  );
}
