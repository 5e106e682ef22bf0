import { Group, Stack, Text, TextInput } from "@mantine/core";
import { change } from "@shared/api";
import { Details, Spread, StatusBadge, statusNames } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { dateTime, money, price } from "@shared/format";
import { graphql } from "@shared/generated";
import type { DeskOrderFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { useViewer } from "@shared/shell";
import { holds } from "../sections";

graphql(`
  fragment DeskOrder on Order {
    id number status price createdAt paymentReference
    buyer { id nickname }
    voucher { id title shop { id name } }
    steps { status at reason by { id nickname } }
  }
`);

const START_REFUND = graphql(`
  mutation StartRefund($id: ID!) { result: requestRefund(id: $id) { order { ...DeskOrder } userErrors { ...Refusal } } }
`);
const MARK_REFUNDED = graphql(`
  mutation MarkRefunded($id: ID!) { result: refundOrder(id: $id) { order { ...DeskOrder } userErrors { ...Refusal } } }
`);
const UNDO = graphql(`
  mutation UndoRedemption($id: ID!, $reason: String!) {
    result: undoRedemption(id: $id, reason: $reason) { order { ...DeskOrder } userErrors { ...Refusal } }
  }
`);

const small = { size: "xs" } as const;

function Actions({ order }: { order: DeskOrderFragment }) {
  const viewer = useViewer();
  const { id, status } = order;
  const amount = money(order.price);
  if (status === "PAID" && holds(viewer, ["SUPPORT", "FINANCE"])) {
    const warning = t("The buyer's code stops working, and {{amount}} is returned to them.", { amount });
    return (
      <Dialog
        label={t("Start a refund")}
        button={small}
        isDangerous
        warning={warning}
        onSubmit={() => change(START_REFUND, { id })}
      />
    );
  }
  if (status === "REFUND_DUE" && holds(viewer, ["FINANCE"])) {
    const warning = t("This moves no money. It records that {{amount}} has already gone back to the buyer.", {
      amount,
    });
    return (
      <Dialog
        label={t("Mark as refunded")}
        button={small}
        isDangerous
        warning={warning}
        onSubmit={() => change(MARK_REFUNDED, { id })}
      />
    );
  }
  if (status !== "REDEEMED" || !holds(viewer, ["MANAGER", "SUPPORT"], order.voucher.shop.id)) return null;
  return (
    <Dialog
      label={t("Undo the redemption")}
      button={small}
      warning={t("The buyer gets a new code, and the shop's takings fall by {{amount}}.", { amount })}
      onSubmit={({ text }) => change(UNDO, { id, reason: text("reason") })}
    >
      <TextInput name="reason" label={t("Reason")} required data-autofocus />
    </Dialog>
  );
}

export function OrderCard({ order }: { order: DeskOrderFragment }) {
  const { voucher, buyer, steps } = order;
  return (
    <Stack component="article" className="card" gap={4}>
      <Spread>
        <Text fw={600}>
          {price(order.price)} · {voucher.title}
        </Text>
        <StatusBadge status={order.status} />
      </Spread>
      <Details wraps parts={[buyer.nickname, dateTime(order.createdAt), voucher.shop.name]} />
      <Group justify="space-between" align="start" gap="xs">
        <details>
          <Text component="summary" size="sm" py={4} style={{ cursor: "pointer" }}>
            {order.number}
          </Text>
          <dl className="facts">
            {steps.map(({ status, at, by, reason }) => (
              <div key={status + at}>
                <dt>{t(statusNames[status])}</dt>
                <dd>{[dateTime(at), by?.nickname, reason].filter(Boolean).join(" · ")}</dd>
              </div>
            ))}
            {order.paymentReference && (
              <div>
                <dt>{t("Payment")}</dt>
                <dd>{order.paymentReference}</dd>
              </div>
            )}
          </dl>
        </details>
        <Actions order={order} />
      </Group>
    </Stack>
  );
}
