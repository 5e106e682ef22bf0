import { Group, NativeSelect } from "@mantine/core";
import { statusNames, useFilters } from "@shared/bits";
import { graphql } from "@shared/generated";
import type { OrderStatus } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { useParams } from "react-router";
import { LinkedLookup } from "../parts/Lookup";
import { OrderCard } from "../parts/OrderCard";

const ORDERS = graphql(`
  query Desk($filter: OrderFilter, $shopId: ID!, $after: String) {
    shop(id: $shopId) { id name }
    orders(filter: $filter, first: 20, after: $after) { edges { cursor node { ...DeskOrder } } pageInfo { ...More } }
  }
`);

const statuses: OrderStatus[] = ["UNPAID", "PAID", "REDEEMED", "CANCELLED", "EXPIRED", "REFUND_DUE", "REFUNDED"];

/** All the site's orders or, under a shop's path, that shop's. */
export default function Orders() {
  const { id } = useParams();
  const [params, setFilters] = useFilters();
  const wanted = statuses.filter((status) => status === params.get("status"));
  const screen = useScreen(ORDERS, {
    shopId: id ?? "",
    filter: { shopId: id, number: params.get("q"), statuses: wanted },
  });
  return (
    <>
      <Heading>{t("Orders")}</Heading>
      <Group align="end">
        <LinkedLookup label={t("Order number")} />
        <NativeSelect
          size="sm"
          label={t("Status")}
          value={wanted[0] ?? ""}
          data={[{ value: "", label: t("All") }, ...statuses.map((value) => ({ value, label: t(statusNames[value]) }))]}
          onChange={(event) => setFilters({ status: event.target.value })}
        />
      </Group>
      <Loaded screen={screen}>
        {({ orders }) => (
          <List screen={screen} of={orders} empty={t("No orders")}>
            {({ node }) => <OrderCard key={node.id} order={node} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
