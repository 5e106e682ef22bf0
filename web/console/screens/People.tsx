import { Group, Text, TextInput, Title } from "@mantine/core";
import { run } from "@shared/api";
import { Details, Face } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { dateTime } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { Empty, Heading, List, Loaded, useScreen } from "@shared/screen";
import { useState } from "react";
import { Lookup } from "../parts/Lookup";
import { OrderCard } from "../parts/OrderCard";

const PERSON = graphql(`
  query PersonByPhone($phone: String!, $after: String) {
    userByPhone(phone: $phone) { ...Person createdAt }
    orders(filter: { buyerPhone: $phone }, first: 20, after: $after) { edges { cursor node { ...DeskOrder } } pageInfo { ...More } }
  }
`);
const MOVE = graphql(`
  mutation MoveAccount($id: ID!, $phone: String!, $reason: String!) {
    result: setUserPhone(id: $id, phone: $phone, reason: $reason) { userErrors { ...Refusal } }
  }
`);

function Person({ phone, onMoved }: { phone: string; onMoved: (phone: string) => void }) {
  const screen = useScreen(PERSON, { phone });
  async function move(id: string, to: string, reason: string): Promise<void> {
    await run(MOVE, { id, phone: to, reason });
    notify(t("The account has its new phone."));
    onMoved(to);
  }
  return (
    <Loaded screen={screen}>
      {({ userByPhone: person, orders }) =>
        person ? (
          <>
            <Group className="card" gap="sm">
              <Face person={person} size={44} />
              <div style={{ flex: "1 1 12rem", minWidth: 0 }}>
                <Text fw={600}>{person.nickname}</Text>
                <Details parts={[phone, t("Joined {{time}}", { time: dateTime(person.createdAt) })]} />
              </div>
              <Dialog
                label={t("Move to a new phone")}
                isDangerous
                warning={t(
                  "Whoever has the new phone gets this account and its orders, and every device is signed out.",
                )}
                onSubmit={({ text }) => move(person.id, text("phone"), text("reason"))}
              >
                <TextInput name="phone" type="tel" label={t("New phone")} required data-autofocus />
                <TextInput name="reason" label={t("How do you know that it is them?")} required />
              </Dialog>
            </Group>
            <Title order={2}>{t("Orders")}</Title>
            <List screen={screen} of={orders} empty={t("No orders")}>
              {({ node }) => <OrderCard key={node.id} order={node} />}
            </List>
          </>
        ) : (
          <Empty text={t("Nobody was found.")} />
        )
      }
    </Loaded>
  );
}

export default function People() {
  // The phone stays out of the URL, and so out of the browser's history.
  const [phone, setPhone] = useState("");
  return (
    <>
      <Heading>{t("People")}</Heading>
      <Lookup key={phone} label={t("Phone")} initial={phone} onFind={setPhone} />
      {phone ? (
        <Person phone={phone} onMoved={setPhone} />
      ) : (
        <Empty text={t("Each look-up of a phone goes on the record.")} />
      )}
    </>
  );
}
