import { useFilters } from "@shared/bits";
import { count } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";
import { LinkedLookup } from "../parts/Lookup";
import { PagedSheet } from "../parts/Sheet";

const SHOPS = graphql(`
  query Catalogue($query: String, $after: String) {
    shops(filter: { query: $query }, first: 30, after: $after) {
      edges { cursor node { id name address area ratingCount type { id name } } }
      pageInfo { ...More }
    }
  }
`);

export default function Shops() {
  const screen = useScreen(SHOPS, { query: useFilters()[0].get("q") });
  return (
    <>
      <Heading>{t("Shops")}</Heading>
      <LinkedLookup label={t("Name or address")} />
      <Loaded screen={screen}>
        {({ shops }) => (
          <PagedSheet
            name={t("Shops")}
            screen={screen}
            of={shops}
            empty={t("No shop was found.")}
            columns={[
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
              {
                title: t("Address"),
                kind: "line",
                cell: ({ address, area }) => [address, area].filter(Boolean).join(", "),
              },
              { title: t("Reviews"), kind: "figure", cell: ({ ratingCount }) => count(ratingCount) },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
