import { Stack, Text } from "@mantine/core";
import { chosen, Details, Spread, StatusBadge, Tabs, useFilters, When } from "@shared/bits";
import { price } from "@shared/format";
import { graphql } from "@shared/generated";
import type { OrderStatus } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";

const ORDERS = graphql(`
  query MyOrders($statuses: [OrderStatus!], $after: String) {
    viewer {
      id
      orders(statuses: $statuses, first: 20, after: $after) {
        edges { cursor node { id status price createdAt voucher { id title shop { id name } } } }
        pageInfo { ...More }
      }
    }
  }
`);

const statuses: Record<string, OrderStatus[]> = {
  unpaid: ["UNPAID"],
  ready: ["PAID"],
  refunds: ["REFUND_DUE", "REFUNDED"],
};

export default function Orders() {
  const [params, setFilters] = useFilters();
  const tabs = { all: t("All"), unpaid: t("To pay"), ready: t("Ready to use"), refunds: t("Refunds") };
  const tab = chosen(tabs, params.get("tab"));
  const screen = useScreen(ORDERS, { statuses: statuses[tab] });
  return (
    <Stack className="reading" gap="sm">
      <Heading>{t("My orders")}</Heading>
      <Tabs options={tabs} value={tab} onChange={(next) => setFilters({ tab: next })} />
      <Loaded screen={screen}>
        {({ viewer }) => (
          <List screen={screen} of={viewer?.orders} empty={t("No orders")}>
            {({ node }) => (
              <article key={node.id} className="card">
                <Spread>
                  <Text component={Link} to={`/orders/${node.id}`} className="whole" fw={600} truncate>
                    {node.voucher.title}
                  </Text>
                  <StatusBadge status={node.status} />
                </Spread>
                <Spread>
                  <Details parts={[price(node.price), node.voucher.shop.name]} />
                  <When at={node.createdAt} />
                </Spread>
              </article>
            )}
          </List>
        )}
      </Loaded>
    </Stack>
  );
}
