import { VisuallyHidden } from "@mantine/core";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { ShopCard } from "../parts/ShopCard";

const SAVED = graphql(`
  query Saved($after: String) {
    viewer { id savedShops(first: 20, after: $after) { edges { cursor node { ...ShopCard isSaved } } pageInfo { ...More } } }
  }
`);

export default function Saved() {
  const screen = useScreen(SAVED, {});
  return (
    <>
      <Heading>{t("Saved shops")}</Heading>
      <VisuallyHidden component="h2">{t("Shops")}</VisuallyHidden>
      <Loaded screen={screen}>
        {({ viewer }) => (
          <List screen={screen} of={viewer?.savedShops} layout="cards" empty={t("Save a shop to find it here.")}>
            {({ node }) => node.isSaved && <ShopCard key={node.id} shop={node} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
