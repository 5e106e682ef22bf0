import { Title } from "@mantine/core";
import { money } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";
import { SalesChart } from "../parts/Chart";
import { Days, useDays } from "../parts/Days";
import { PagedSheet } from "../parts/Sheet";

const SALES = graphql(`
  query SiteSales($from: Date!, $to: Date!, $after: String, $withDays: Boolean = true) {
    sales(from: $from, to: $to) @include(if: $withDays) { ...Day }
    salesByShop(from: $from, to: $to, first: 50, after: $after) {
      edges { cursor node { paid refunded redeemed shop { id name closed } } }
      pageInfo { ...More }
    }
  }
`);

export default function Sales() {
  const days = useDays();
  const whole = useScreen(SALES, days);
  // Adding up the days is the dear part, and a later page of shops does not need it again.
  const screen = { ...whole, fetchAfter: (cursor: string) => whole.fetchAfter(cursor, { withDays: false }) };
  return (
    <>
      <Heading>{t("Sales")}</Heading>
      <Days />
      <Loaded screen={screen}>
        {({ sales, salesByShop }) => (
          <>
            <SalesChart days={sales ?? []} />
            <Title order={2}>{t("By shop")}</Title>
            <PagedSheet
              name={t("By shop")}
              screen={screen}
              of={salesByShop}
              empty={t("No money moved on these days.")}
              columns={[
                {
                  title: t("Shop"),
                  kind: "line",
                  cell: ({ shop }) => (
                    <Link className="link" to={`/shops/${shop.id}/sales?from=${days.from}&to=${days.to}`}>
                      {shop.name} {shop.closed && `(${t("Closed for good")})`}
                    </Link>
                  ),
                },
                { title: t("Paid"), kind: "figure", cell: ({ paid }) => money(paid) },
                { title: t("Redeemed"), kind: "figure", cell: ({ redeemed }) => money(redeemed) },
                { title: t("Refunded"), kind: "figure", cell: ({ refunded }) => money(refunded) },
              ]}
            />
          </>
        )}
      </Loaded>
    </>
  );
}
