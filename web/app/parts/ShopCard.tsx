import { Group, Text } from "@mantine/core";
import { Details, Picture, Stars } from "@shared/bits";
import { distance, money } from "@shared/format";
import { graphql } from "@shared/generated";
import type { ShopCardFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { memo } from "react";
import { Link } from "react-router";

graphql(`
  fragment ShopCard on Shop {
    id name area address tags averageRating ratingCount averagePrice isOpen closed
    type { id name }
    coverImage { ...Photo }
  }
`);

export function Rating({ shop }: { shop: ShopCardFragment }) {
  return (
    <Group gap={6} wrap="nowrap">
      {shop.averageRating && (
        <>
          <Stars value={shop.averageRating} />
          <Text size="sm" fw={600} c="var(--accent)" flex="none">
            {shop.averageRating.toFixed(1)}
          </Text>
        </>
      )}
      <Details
        parts={[
          shop.ratingCount ? t("{{count}} reviews", { count: shop.ratingCount }) : t("No reviews yet"),
          shop.averagePrice != null && t("{{price}} each", { price: money(shop.averagePrice) }),
        ]}
      />
    </Group>
  );
}

export function OpenNow({ shop }: { shop: ShopCardFragment }) {
  if (shop.isOpen == null && !shop.closed) return null;
  return (
    <Text size="sm" c={shop.isOpen ? "var(--good)" : "dimmed"} fw={500} flex="none">
      {t(shop.closed ? "Closed for good" : shop.isOpen ? "Open now" : "Closed now")}
    </Text>
  );
}

export const ShopCard = memo(function ShopCard({ shop, meters }: { shop: ShopCardFragment; meters?: number | null }) {
  return (
    <article className="card item">
      <Picture src={shop.coverImage?.small} />
      <div className="text">
        <Text component="h3" fw={600} truncate>
          <Link to={`/shops/${shop.id}`} className="whole">
            {shop.name}
          </Link>
        </Text>
        <Rating shop={shop} />
        <Details parts={[shop.type.name, ...shop.tags]} />
        <Group gap="xs" wrap="nowrap">
          <OpenNow shop={shop} />
          <Details parts={[meters != null && distance(meters), shop.area ?? shop.address]} />
        </Group>
      </div>
    </article>
  );
});
