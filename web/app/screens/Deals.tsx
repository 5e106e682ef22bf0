import { Button, VisuallyHidden } from "@mantine/core";
import { Spread, useFilters } from "@shared/bits";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";
import { DealCard } from "../parts/DealCard";
import { NearMe, Toggle, useNear } from "../parts/Toggle";

const DEALS = graphql(`
  query Deals($filter: VoucherFilter, $after: String) {
    vouchers(filter: $filter, first: 20, after: $after) {
      edges { cursor distanceMeters node { ...Deal } }
      pageInfo { ...More }
    }
  }
`);

export default function Deals() {
  const [params, setFilters] = useFilters();
  const flashOnly = params.has("flash");
  const screen = useScreen(DEALS, { filter: { near: useNear(), flashOnly } });
  return (
    <>
      <Spread>
        <Heading>{t("Deals")}</Heading>
        <Button component={Link} to="/orders" variant="default">
          {t("My orders")}
        </Button>
      </Spread>
      <div className="chips">
        <NearMe />
        <Toggle isOn={flashOnly} onChange={(isOn) => setFilters({ flash: isOn ? "yes" : null })}>
          {t("Flash sales")}
        </Toggle>
      </div>
      <VisuallyHidden component="h2">{t("All deals")}</VisuallyHidden>
      <Loaded screen={screen}>
        {({ vouchers }) => (
          <List screen={screen} of={vouchers} layout="cards" empty={t("There are no deals just now.")}>
            {({ node, distanceMeters }) => <DealCard key={node.id} deal={node} meters={distanceMeters} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
