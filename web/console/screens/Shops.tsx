import { chosen, Tabs, useFilters } from "@shared/bits";
import { count } from "@shared/format";
import { graphql } from "@shared/generated";
import type { ListedShopFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";
import { LinkedLookup } from "../parts/Lookup";
import { type Column, PagedSheet } from "../parts/Sheet";

graphql(`fragment ListedShop on Shop { id name address area ratingCount type { id name } }`);

const OPEN = graphql(`
  query Catalogue($query: String, $after: String) {
    shops(filter: { query: $query }, first: 30, after: $after) { edges { cursor node { ...ListedShop } } pageInfo { ...More } }
  }
`);
const CLOSED = graphql(`
  query ClosedShops($after: String) {
    closedShops(first: 30, after: $after) { edges { cursor node { ...ListedShop } } pageInfo { ...More } }
  }
`);

const columns = (): Column<ListedShopFragment>[] => [
  {
    title: t("Name"),
    kind: "line",
    cell: ({ id, name }) => (
      <Link className="link" to={`${id}/page`}>
        {name}
      </Link>
    ),
  },
  { title: t("Type"), kind: "line", cell: ({ type }) => type.name },
  { title: t("Address"), kind: "line", cell: ({ address, area }) => [address, area].filter(Boolean).join(", ") },
  { title: t("Reviews"), kind: "figure", cell: ({ ratingCount }) => count(ratingCount) },
];

function Open() {
  const screen = useScreen(OPEN, { query: useFilters()[0].get("q") });
  return (
    <>
      <LinkedLookup label={t("Name or address")} />
      <Loaded screen={screen}>
        {({ shops }) => (
          <PagedSheet
            name={t("Shops")}
            screen={screen}
            of={shops}
            empty={t("No shop was found.")}
            columns={columns()}
          />
        )}
      </Loaded>
    </>
  );
}

function Closed() {
  const screen = useScreen(CLOSED, {});
  return (
    <Loaded screen={screen}>
      {({ closedShops }) => (
        <PagedSheet
          name={t("Shops")}
          screen={screen}
          of={closedShops}
          empty={t("No shop was found.")}
          columns={columns()}
        />
      )}
    </Loaded>
  );
}

export default function Shops() {
  const [params, setFilters] = useFilters();
  const tabs = { open: t("In business"), closed: t("Closed for good") };
  const tab = chosen(tabs, params.get("tab"));
  return (
    <>
      <Heading>{t("Shops")}</Heading>
      <Tabs options={tabs} value={tab} onChange={(next) => setFilters({ tab: next })} />
      {tab === "open" ? <Open /> : <Closed />}
    </>
  );
}
