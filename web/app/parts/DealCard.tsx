import { Badge, Group, Text } from "@mantine/core";
import { Details, Picture } from "@shared/bits";
import { dateTime, distance, money, now, price } from "@shared/format";
import { graphql } from "@shared/generated";
import type { DealFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Zap } from "lucide-react";
import { Link } from "react-router";

graphql(`
  fragment Deal on Voucher {
    id title subtitle price faceValue onSale
    seckill { id stock beginsAt endsAt }
    shop { id name coverImage { ...Photo } }
  }
`);

export type DealState = "over" | "soon" | "soldOut" | "open";

export function stateOf({ onSale, seckill }: DealFragment, at: number): DealState {
  if (!onSale || (seckill && Date.parse(seckill.endsAt) <= at)) return "over";
  if (seckill && at < Date.parse(seckill.beginsAt)) return "soon";
  return seckill?.stock === 0 ? "soldOut" : "open";
}

export function Prices({ deal }: { deal: DealFragment }) {
  return (
    <Group gap="xs" align="baseline">
      <span className="price">{price(deal.price)}</span>
      {deal.faceValue > deal.price && (
        <Text size="sm" c="dimmed">
          {t("worth {{value}}", { value: money(deal.faceValue) })}
        </Text>
      )}
    </Group>
  );
}

export function FlashBadge({ deal, at }: { deal: DealFragment; at: number }) {
  if (!deal.seckill) return null;
  const state = stateOf(deal, at);
  const texts: Record<DealState, string> = {
    open: t("Flash sale · {{stock}} left", { stock: deal.seckill.stock }),
    soon: t("Opens {{time}}", { time: dateTime(deal.seckill.beginsAt) }),
    soldOut: t("Sold out"),
    over: t("This deal is over."),
  };
  return (
    <Badge color={state === "open" || state === "soon" ? "chilli" : "gray"} leftSection={<Zap size={12} />}>
      {texts[state]}
    </Badge>
  );
}

export function DealCard({ deal, meters, atShop }: { deal: DealFragment; meters?: number | null; atShop?: boolean }) {
  return (
    <article className="card item">
      {!atShop && <Picture src={deal.shop.coverImage?.small} />}
      <div className="text">
        <Text component="h3" fw={600} truncate>
          <Link to={`/deals/${deal.id}`} className="whole">
            {deal.title}
          </Link>
        </Text>
        <Details parts={atShop ? [deal.subtitle] : [meters != null && distance(meters), deal.shop.name]} />
        <Prices deal={deal} />
        <FlashBadge deal={deal} at={now()} />
      </div>
    </article>
  );
}
