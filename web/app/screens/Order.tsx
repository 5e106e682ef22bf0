import { Alert, Loader, Stack, Text } from "@mantine/core";
import { change, run } from "@shared/api";
import { Spread, StatusBadge, statusNames } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { Action } from "@shared/form";
import { dateTime, money, price, site } from "@shared/format";
import { graphql } from "@shared/generated";
import type { OrderPageQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { keepSubscribed } from "@shared/live";
import { Heading, Loaded, NotFound, useScreen } from "@shared/screen";
import { QRCodeSVG } from "qrcode.react";
import { useEffect, useEffectEvent } from "react";
import { useParams } from "react-router";
import { Countdown, useNow } from "../parts/Countdown";
import { ShopCard } from "../parts/ShopCard";

const ORDER = graphql(`
  query OrderPage($id: ID!) {
    order(id: $id) {
      id number status price payBy redeemCode
      steps { status at }
      voucher { id title rules validUntil shop { ...ShopCard } }
    }
  }
`);
const UPDATED = graphql(`subscription OrderUpdated($id: ID!) { orderUpdated(id: $id) { id status redeemCode } }`);
const PAY = graphql(`mutation Pay($id: ID!) { result: startPayment(orderId: $id) { url userErrors { ...Refusal } } }`);
const CANCEL = graphql(`mutation Cancel($id: ID!) { result: cancelOrder(id: $id) { userErrors { ...Refusal } } }`);
const GIVE_BACK = graphql(
  `mutation GiveBack($id: ID!) { result: requestRefund(id: $id) { userErrors { ...Refusal } } }`,
);

type Order = NonNullable<OrderPageQuery["order"]>;

function ToPay({ order: { id, payBy, price } }: { order: Order }) {
  const at = useNow();
  const pay = async (): Promise<void> => location.assign((await run(PAY, { id })).url ?? "");
  return (
    <>
      {payBy && <Countdown label={t("Time left to pay")} until={payBy} at={at} />}
      {site().takesPayments ? (
        <Action size="md" onPress={pay}>
          {t("Pay {{price}}", { price: money(price) })}
        </Action>
      ) : (
        <Alert>{t("This site does not take payments yet.")}</Alert>
      )}
      <Dialog
        label={t("Cancel the order")}
        isDangerous
        warning={t("It goes back on sale, and someone else may take it.")}
        onSubmit={() => change(CANCEL, { id })}
      />
    </>
  );
}

function Ticket({ order: { id, redeemCode, price, voucher } }: { order: Order }) {
  return (
    <>
      {redeemCode && (
        <Stack align="center" gap="xs" py="sm">
          <QRCodeSVG
            value={redeemCode}
            size={200}
            marginSize={3}
            role="img"
            aria-label={t("The code as a QR code")}
            style={{ borderRadius: 8 }}
          />
          <Text ff="monospace" fz={28} fw={700}>
            {redeemCode}
          </Text>
          <Text size="sm" c="dimmed">
            {t("Show this at the till.")}{" "}
            {voucher.validUntil && t("Use it by {{time}}.", { time: dateTime(voucher.validUntil) })}
          </Text>
        </Stack>
      )}
      <Dialog
        label={t(price ? "Ask for the money back" : "Give it back")}
        isDangerous
        warning={t("The code stops working, and anything that you paid is returned.")}
        onSubmit={() => change(GIVE_BACK, { id })}
      />
    </>
  );
}

/** Loads the order again when the server says that it is not as it is shown. */
function useLiveOrder(order: Order | null | undefined, reload: () => void): void {
  const id = order?.id;
  const onUpdate = useEffectEvent((now: Pick<Order, "status" | "redeemCode">) => {
    if (now.status !== order?.status || now.redeemCode !== order.redeemCode) reload();
  });
  useEffect(() => {
    if (!id) return;
    const subscription = keepSubscribed(UPDATED, () => ({ id })).subscribe(({ orderUpdated }) =>
      onUpdate(orderUpdated),
    );
    return () => subscription.unsubscribe();
  }, [id]);
}

export default function OrderPage() {
  const screen = useScreen(ORDER, { id: useParams().id ?? "" });
  useLiveOrder(screen.data?.order, screen.retry);
  return (
    <Stack className="narrow" gap="sm">
      <Loaded screen={screen}>
        {({ order }) =>
          order ? (
            <>
              <Stack className="card" gap="sm">
                <Heading>{order.voucher.title}</Heading>
                <Spread>
                  <span className="price">{price(order.price)}</span>
                  <span role="status">
                    <StatusBadge status={order.status} />
                  </span>
                </Spread>
                {order.status === "PENDING" && <Loader mx="auto" aria-label={t("In the queue")} role="img" />}
                {order.status === "UNPAID" && <ToPay order={order} />}
                {order.status === "PAID" && <Ticket order={order} />}
              </Stack>
              <dl className="card facts">
                <div>
                  <dt>{t("Order number")}</dt>
                  <dd>{order.number}</dd>
                </div>
                {order.steps.map(({ status, at }) => (
                  <div key={status + at}>
                    <dt>{t(status === "UNPAID" ? "Ordered" : status === "PAID" ? "Paid" : statusNames[status])}</dt>
                    <dd>{dateTime(at)}</dd>
                  </div>
                ))}
                {order.voucher.rules && (
                  <div>
                    <dt>{t("Rules")}</dt>
                    <dd className="prose">{order.voucher.rules}</dd>
                  </div>
                )}
              </dl>
              <ShopCard shop={order.voucher.shop} />
            </>
          ) : (
            <NotFound />
          )
        }
      </Loaded>
    </Stack>
  );
}
