import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { useParams } from "react-router";
import { SalesChart } from "../parts/Chart";
import { Days, useDays } from "../parts/Days";

const SALES = graphql(`
  query ShopSales($id: ID!, $from: Date!, $to: Date!) { shop(id: $id) { id name sales(from: $from, to: $to) { ...Day } } }
`);

export default function ShopSales() {
  const screen = useScreen(SALES, { id: useParams().id ?? "", ...useDays() });
  return (
    <>
      <Heading>{t("Sales")}</Heading>
      <Days />
      <Loaded screen={screen}>{({ shop }) => <SalesChart days={shop?.sales ?? []} />}</Loaded>
    </>
  );
}
