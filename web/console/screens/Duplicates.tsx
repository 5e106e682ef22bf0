import { Group, Stack, Text } from "@mantine/core";
import { change } from "@shared/api";
import { Details } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { count, site } from "@shared/format";
import { graphql } from "@shared/generated";
import type { TwinFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import MapView from "@shared/MapView";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";

graphql(`
  fragment Twin on Shop {
    id name address phone ratingCount soldCount isClaimed
    type { id name }
    location(datum: $datum) { latitude longitude }
  }
`);
const DUPLICATES = graphql(`
  query Duplicates($datum: Datum, $after: String) {
    duplicateShops(first: 5, after: $after) {
      edges { cursor node { distanceMeters shop { ...Twin } other { ...Twin } } }
      pageInfo { ...More }
    }
  }
`);
const MERGE = graphql(
  `mutation Merge($id: ID!, $into: ID!) { result: mergeShops(id: $id, into: $into) { userErrors { ...Refusal } } }`,
);
const KEEP_APART = graphql(`
  mutation KeepApart($id: ID!, $other: ID!) { result: keepShopsApart(id: $id, other: $other) { userErrors { ...Refusal } } }
`);

function Twin({ letter, shop, other }: { letter: string; shop: TwinFragment; other: TwinFragment }) {
  return (
    <Stack gap={2} align="stretch">
      <Text component={Link} to={`/shops/${shop.id}/page`} fw={600}>
        {letter} · {shop.name}
      </Text>
      <Details parts={[shop.type.name]} />
      <Details parts={[shop.address ?? "–", shop.phone]} />
      <Details
        parts={[
          t("{{count}} reviews", { count: shop.ratingCount }),
          t("{{sold}} sold", { sold: count(shop.soldCount) }),
          shop.isClaimed && t("Has a manager"),
        ]}
      />
      <Group mt={6}>
        <Dialog
          label={t("Keep {{letter}}", { letter })}
          submit={t("Merge")}
          button={{ size: "xs" }}
          isDangerous
          warning={t(
            "The reviews, staff, deals and orders of “{{other}}” go to “{{name}}”, and its page closes. This cannot be undone.",
            { name: shop.name, other: other.name },
          )}
          onSubmit={() => change(MERGE, { id: other.id, into: shop.id })}
        />
      </Group>
    </Stack>
  );
}

function Pair({ shop, other, distanceMeters }: { shop: TwinFragment; other: TwinFragment; distanceMeters: number }) {
  const marker = (name: string, { id, location }: TwinFragment) => ({ ...location, key: id, name, isLabelled: true });
  return (
    <Stack component="article" className="card" gap="sm">
      <MapView height={200} start={{ ...shop.location, zoom: 18 }} markers={[marker("A", shop), marker("B", other)]} />
      <div className="pairs">
        <Twin letter="A" shop={shop} other={other} />
        <Twin letter="B" shop={other} other={shop} />
      </div>
      <Group gap="sm">
        <Dialog
          label={t("They are two shops")}
          button={{ size: "xs" }}
          warning={t("This pair will not be shown again.")}
          onSubmit={() => change(KEEP_APART, { id: shop.id, other: other.id })}
        />
        <Details parts={[t("{{meters}} m apart", { meters: Math.round(distanceMeters) })]} />
      </Group>
    </Stack>
  );
}

export default function Duplicates() {
  const screen = useScreen(DUPLICATES, { datum: site().mapTiles?.datum });
  return (
    <>
      <Heading>{t("Duplicates")}</Heading>
      <Loaded screen={screen}>
        {({ duplicateShops }) => (
          <List screen={screen} of={duplicateShops} empty={t("No two shops look alike.")}>
            {({ node }) => <Pair key={node.shop.id + node.other.id} {...node} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
