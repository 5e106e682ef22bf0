import { Button, Stack, Text, TextInput, Title } from "@mantine/core";
import { change } from "@shared/api";
import { Details, Spread, statusNames, When } from "@shared/bits";
import { connection } from "@shared/client";
import { Refusal } from "@shared/errors";
import { Form } from "@shared/form";
import { dateTime, fromSiteTime, money, today } from "@shared/format";
import { graphql } from "@shared/generated";
import type { TillOrderFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, Problem, useScreen } from "@shared/screen";
import { CircleCheck, CircleX, ScanLine } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";
import { canScan, Scanner } from "../parts/Scanner";

graphql(`
  fragment TillOrder on Order { id status redeemedAt buyer { id nickname } voucher { id title rules faceValue } }
`);
const TODAY = graphql(`
  query Till($id: ID!, $since: Time!, $after: String) {
    shop(id: $id) { id name }
    redemptions(shopId: $id, since: $since, first: 30, after: $after) {
      edges { cursor node { ...TillOrder } }
      pageInfo { ...More }
    }
  }
`);
const BY_CODE = graphql(
  `query ByCode($id: ID!, $code: String!) { orderByCode(shopId: $id, code: $code) { ...TillOrder } }`,
);
const REDEEM = graphql(`
  mutation Redeem($id: ID!, $code: String!) { result: redeemOrder(id: $id, code: $code) { userErrors { ...Refusal } } }
`);

interface Check {
  code: string;
  order: TillOrderFragment | null;
  isDone?: boolean;
}

function Verdict({ check: { order, isDone } }: { check: Check }) {
  const isGood = order?.status === "PAID";
  const used = order?.redeemedAt && t("Already used, {{time}}", { time: dateTime(order.redeemedAt) });
  const refusal = order
    ? used || t("Not good: {{status}}", { status: t(statusNames[order.status]) })
    : t("No such code at this shop");
  return (
    <Stack className="verdict" role="status" data-good={isGood} align="center" gap={4}>
      {isGood ? <CircleCheck size={44} /> : <CircleX size={44} />}
      <Text fz="xl" fw={700}>
        {isGood ? t(isDone ? "Redeemed" : "Good") : refusal}
      </Text>
      {order && (
        <>
          <Text fz="lg">{order.voucher.title}</Text>
          <Text size="sm">
            {t("worth {{value}}", { value: money(order.voucher.faceValue) })} · {order.buyer.nickname}
          </Text>
          <Text size="sm" className="prose">
            {order.voucher.rules}
          </Text>
        </>
      )}
    </Stack>
  );
}

function Counter({ id }: { id: string }) {
  const [check, setCheck] = useState<Check>();
  const [camera, setCamera] = useState<{ isOn?: boolean; error?: unknown }>({});

  async function look(code: string): Promise<void> {
    const { data } = await connection().client.query({
      query: BY_CODE,
      variables: { id, code },
      fetchPolicy: "no-cache",
    });
    setCheck({ code, order: data?.orderByCode ?? null });
  }
  async function redeem({ code }: Check, order: TillOrderFragment): Promise<void> {
    try {
      await change(REDEEM, { id: order.id, code });
      setCheck({ code, order, isDone: true });
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "WRONG_STATUS") throw error;
      await look(code); // Another till has used it meanwhile.
    }
  }
  function scanned(code: string): void {
    setCamera({});
    look(code).catch((error: unknown) => setCamera({ error }));
  }

  if (!check) {
    const scanning = canScan && (
      <Button variant="default" leftSection={<ScanLine size={18} />} onClick={() => setCamera({ isOn: !camera.isOn })}>
        {t(camera.isOn ? "Stop scanning" : "Scan")}
      </Button>
    );
    return (
      <Form submit={t("Check")} onSubmit={({ text }) => look(text("code"))} aside={scanning}>
        <TextInput
          name="code"
          size="xl"
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
          label={t("The buyer's code")}
          autoCapitalize="characters"
          autoComplete="off"
          spellCheck={false}
          autoFocus
          required
        />
        {camera.isOn && <Scanner onCode={scanned} onFailure={(error) => setCamera({ error })} />}
        <Problem error={camera.error} />
      </Form>
    );
  }
  const { order, isDone } = check;
  const next = (
    <Button variant="default" onClick={() => setCheck(undefined)}>
      {t("Next code")}
    </Button>
  );
  return (
    <>
      <Verdict check={check} />
      {order?.status === "PAID" && !isDone ? (
        <Form submit={t("Redeem")} onSubmit={() => redeem(check, order)} aside={next}>
          <Text size="sm" c="dimmed">
            {t("Redeeming uses it up. Only a manager can undo that.")}
          </Text>
        </Form>
      ) : (
        next
      )}
    </>
  );
}

export default function Till() {
  const { id = "" } = useParams();
  const screen = useScreen(TODAY, { id, since: fromSiteTime(`${today()}T00:00`) });
  return (
    <Stack className="narrow">
      <div>
        <Heading>{t("Till")}</Heading>
        <Details parts={[screen.data?.shop?.name]} />
      </div>
      <Counter id={id} />
      <Title order={2} mt="md">
        {t("Redeemed by you today")}
      </Title>
      <Loaded screen={screen}>
        {({ redemptions }) => (
          <List screen={screen} of={redemptions} empty={t("Nothing here yet")}>
            {({ node }) => (
              <article key={node.id} className="card">
                <Spread>
                  <Text fw={600}>{node.voucher.title}</Text>
                  {node.redeemedAt && <When at={node.redeemedAt} />}
                </Spread>
                <Details parts={[node.buyer.nickname]} />
              </article>
            )}
          </List>
        )}
      </Loaded>
    </Stack>
  );
}
