import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { newKey, run, tap, unchangedPlaces } from "@shared/api";
import { Refusal } from "@shared/errors";
import { Action } from "@shared/form";
import { dateTime } from "@shared/format";
import { graphql } from "@shared/generated";
import type { DealPageQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { useIfSignedIn, useSignInPath } from "@shared/SignedIn";
import { Heading, Loaded, NotFound, useScreen } from "@shared/screen";
import { token } from "@shared/session";
import { BellRing } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { Countdown, useNow } from "../parts/Countdown";
import { FlashBadge, Prices, stateOf } from "../parts/DealCard";
import { Report } from "../parts/Report";
import { ShopCard } from "../parts/ShopCard";

const DEAL = graphql(`
  query DealPage($id: ID!) {
    voucher(id: $id) { ...Deal rules limitPerUser validUntil isWatched myOrder { id status } shop { ...ShopCard } }
  }
`);
const BUY = graphql(`
  mutation Buy($id: ID!, $key: String) {
    result: buyVoucher(id: $id, idempotencyKey: $key) { order { id } userErrors { ...Refusal } }
  }
`);
const RACE = graphql(
  `mutation Race($id: ID!) { result: seckillVoucher(id: $id) { order { id } userErrors { ...Refusal } } }`,
);
const WATCH = graphql(`
  mutation Watch($id: ID!) { result: watchSale(id: $id) { voucher { id isWatched } userErrors { ...Refusal } } }
`);
const UNWATCH = graphql(`
  mutation Unwatch($id: ID!) { result: unwatchSale(id: $id) { voucher { id isWatched } userErrors { ...Refusal } } }
`);

type Deal = NonNullable<DealPageQuery["voucher"]>;

function Remind({ deal }: { deal: Deal }) {
  const ifSignedIn = useIfSignedIn();
  const { id, isWatched } = deal;
  const toggle = (): void =>
    isWatched ? tap(deal, { isWatched: false }, UNWATCH, { id }) : tap(deal, { isWatched: true }, WATCH, { id });
  return (
    <Button
      size="md"
      variant="default"
      aria-pressed={isWatched}
      leftSection={<BellRing size={18} />}
      onClick={() => ifSignedIn(toggle)}
    >
      {t(isWatched ? "You will get a message" : "Remind me")}
    </Button>
  );
}

function Offer({ deal, reload }: { deal: Deal; reload: () => void }) {
  const [navigate, signInPath, at] = [useNavigate(), useSignInPath(), useNow()];
  const [key] = useState(newKey);
  const { id, seckill, myOrder } = deal;
  const state = stateOf(deal, at);
  const canHaveMore = !myOrder || (deal.limitPerUser !== 1 && myOrder.status !== "UNPAID");

  async function buy(): Promise<void> {
    if (!token.get()) return navigate(signInPath);
    try {
      const { order } = seckill ? await run(RACE, { id }) : await run(BUY, { id, key });
      unchangedPlaces.clear();
      await navigate(`/orders/${order?.id}`);
    } catch (error) {
      // The stock has gone, or an earlier press won although its answer was lost.
      if (error instanceof Refusal) reload();
      throw error;
    }
  }

  return (
    <Stack className="card" gap="sm">
      <Heading>{deal.title}</Heading>
      {deal.subtitle && <Text c="dimmed">{deal.subtitle}</Text>}
      <Prices deal={deal} />
      <FlashBadge deal={deal} at={at} />
      {seckill && state === "soon" && <Countdown label={t("Opens in")} until={seckill.beginsAt} at={at} />}
      {seckill && state === "open" && Date.parse(seckill.endsAt) - at < 7 * 86_400_000 && (
        <Countdown label={t("Ends in")} until={seckill.endsAt} at={at} />
      )}
      {myOrder && (
        <Button component={Link} to={`/orders/${myOrder.id}`} size="md" variant={canHaveMore ? "default" : "filled"}>
          {t("See your order")}
        </Button>
      )}
      {canHaveMore && (
        <Action size="md" disabled={state !== "open"} onPress={buy}>
          {t(state === "over" ? "This deal is over." : seckill ? "Grab it" : deal.price === 0 ? "Get it" : "Buy")}
        </Action>
      )}
      {!myOrder && (state === "soon" || state === "soldOut") && <Remind deal={deal} />}
    </Stack>
  );
}

export default function DealPage() {
  const screen = useScreen(DEAL, { id: useParams().id ?? "" });
  return (
    <Stack className="narrow" gap="sm">
      <Loaded screen={screen}>
        {({ voucher }) =>
          voucher ? (
            <>
              <Offer deal={voucher} reload={screen.retry} />
              <Stack className="card" gap={4} fz="sm">
                <Title order={2}>{t("Rules")}</Title>
                {voucher.rules && <p className="prose">{voucher.rules}</p>}
                {voucher.limitPerUser && (
                  <div>{t("At most {{limit}} for each person.", { limit: voucher.limitPerUser })}</div>
                )}
                {voucher.validUntil && <div>{t("Use it by {{time}}.", { time: dateTime(voucher.validUntil) })}</div>}
                <div>{t("You can give it back at any time before you use it.")}</div>
                <Group ml={-8}>
                  <Report id={voucher.id} />
                </Group>
              </Stack>
              <ShopCard shop={voucher.shop} />
            </>
          ) : (
            <NotFound />
          )
        }
      </Loaded>
    </Stack>
  );
}
