import { Badge, Checkbox, Group, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { change } from "@shared/api";
import { Details, Spread } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { Action, type Values } from "@shared/form";
import { dateTime, fromSiteTime, money, now, parseMoney, price, site, toSiteTime } from "@shared/format";
import { graphql } from "@shared/generated";
import type { CreateVoucherInput, OwnDealFragment } from "@shared/generated/graphql";
import { t, type Text as Words } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { useState } from "react";
import { useParams } from "react-router";

graphql(`
  fragment OwnDeal on Voucher { id title price faceValue onSale validUntil seckill { id stock beginsAt endsAt } }
`);
const DEALS = graphql(`
  query OwnDeals($id: ID!, $after: String) {
    shop(id: $id) { id name allVouchers(first: 30, after: $after) { edges { cursor node { ...OwnDeal } } pageInfo { ...More } } }
  }
`);
const CREATE = graphql(`
  mutation CreateDeal($input: CreateVoucherInput!) { result: createVoucher(input: $input) { userErrors { ...Refusal } } }
`);
const SET_ON_SALE = graphql(`
  mutation SetOnSale($id: ID!, $onSale: Boolean!) {
    result: updateVoucher(id: $id, input: { onSale: $onSale }) { userErrors { ...Refusal } }
  }
`);
const RESTOCK = graphql(`
  mutation Restock($id: ID!, $amount: Int!) { result: restockVoucher(id: $id, amount: $amount) { userErrors { ...Refusal } } }
`);

const whole = { type: "number", min: 1, max: 1e9 } as const;

function inputOf(shopId: string, { text, optional }: Values): CreateVoucherInput {
  const time = (name: string): string => fromSiteTime(text(name));
  return {
    shopId,
    title: text("title"),
    rules: optional("rules"),
    price: parseMoney(text("price")),
    faceValue: parseMoney(text("faceValue")),
    limitPerUser: Number(text("limit")) || null,
    validUntil: text("validUntil") ? time("validUntil") : null,
    seckill: text("stock")
      ? { stock: Number(text("stock")), beginsAt: time("beginsAt"), endsAt: time("endsAt") }
      : null,
  };
}

function Terms() {
  const [isFlash, setFlash] = useState(false);
  const { currency, timeZone } = site();
  return (
    <>
      <TextInput name="title" label={t("Title")} required data-autofocus />
      <div className="pairs">
        <TextInput name="price" label={`${t("Price")} (${currency})`} inputMode="decimal" required />
        <TextInput name="faceValue" label={`${t("Worth")} (${currency})`} inputMode="decimal" required />
      </div>
      <Textarea name="rules" label={t("Rules")} />
      <TextInput name="validUntil" type="datetime-local" label={t("Use by")} description={timeZone} />
      <Checkbox
        label={t("A flash sale, with one for each person")}
        checked={isFlash}
        onChange={(event) => setFlash(event.target.checked)}
      />
      {isFlash ? (
        <>
          <TextInput name="stock" {...whole} label={t("Stock")} required />
          <TextInput
            name="beginsAt"
            type="datetime-local"
            label={t("Begins")}
            defaultValue={toSiteTime(now())}
            required
          />
          <TextInput
            name="endsAt"
            type="datetime-local"
            label={t("Ends")}
            defaultValue={toSiteTime(now() + 7 * 86_400_000)}
            required
          />
        </>
      ) : (
        <TextInput name="limit" {...whole} label={t("Most for one person")} />
      )}
    </>
  );
}

function stateOf({ onSale, validUntil, seckill }: OwnDealFragment): Words {
  if ([validUntil, seckill?.endsAt].some((time) => time && Date.parse(time) <= now())) return "Over";
  if (!onSale) return "Stopped";
  if (seckill && Date.parse(seckill.beginsAt) > now()) return "Not yet open";
  return seckill?.stock === 0 ? "Sold out" : "On sale";
}

function Deal({ deal }: { deal: OwnDealFragment }) {
  const { id, seckill, onSale } = deal;
  const state = stateOf(deal);
  return (
    <Stack component="article" className="card" gap={4}>
      <Spread>
        <Text fw={600}>{deal.title}</Text>
        <Badge color={state === "On sale" ? "teal" : "gray"} flex="none">
          {t(state)}
        </Badge>
      </Spread>
      <Details
        parts={[
          price(deal.price),
          t("worth {{value}}", { value: money(deal.faceValue) }),
          seckill && t("{{stock}} left", { stock: seckill.stock }),
        ]}
      />
      {seckill && <Details wraps parts={[`${dateTime(seckill.beginsAt)} – ${dateTime(seckill.endsAt)}`]} />}
      {state !== "Over" && (
        <Group gap="xs" mt={4}>
          {seckill && (
            <Dialog
              label={t("Restock")}
              button={{ size: "xs" }}
              warning={t("Stock that has been added cannot be taken back.")}
              onSubmit={({ text }) => change(RESTOCK, { id, amount: Number(text("amount")) })}
            >
              <TextInput name="amount" {...whole} label={t("How many more")} required data-autofocus />
            </Dialog>
          )}
          <Action variant="default" size="xs" onPress={() => change(SET_ON_SALE, { id, onSale: !onSale })}>
            {t(onSale ? "Stop selling" : "Sell again")}
          </Action>
        </Group>
      )}
    </Stack>
  );
}

export default function Deals() {
  const { id = "" } = useParams();
  const screen = useScreen(DEALS, { id });
  return (
    <>
      <Spread>
        <Heading>{t("Deals")}</Heading>
        <Dialog
          label={t("New deal")}
          submit={t("Put on sale")}
          button={{ variant: "filled" }}
          warning={t("Buyers see it at once, and its price can never change.")}
          onSubmit={(values) => change(CREATE, { input: inputOf(id, values) })}
        >
          <Terms />
        </Dialog>
      </Spread>
      <Loaded screen={screen}>
        {({ shop }) => (
          <List screen={screen} of={shop?.allVouchers} empty={t("There are no deals just now.")}>
            {({ node }) => <Deal key={node.id} deal={node} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
