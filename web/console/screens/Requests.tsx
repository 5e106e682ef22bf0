import { Badge, Group, Stack, Text, TextInput } from "@mantine/core";
import { change } from "@shared/api";
import { chosen, Details, Spread, Tabs, useFilters, When } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { money } from "@shared/format";
import { graphql } from "@shared/generated";
import type { RequestCardFragment, ShopRequestKind } from "@shared/generated/graphql";
import { t, type Text as Words } from "@shared/i18n";
import { requestNames } from "@shared/names";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";
import { Photos } from "../parts/Photos";
import { Sheet } from "../parts/Sheet";

graphql(`
  fragment RequestCard on ShopRequest {
    id kind status note reason createdAt
    author { id nickname }
    shop { id name address phone }
    changes { field from to }
  }
`);
const REQUESTS = graphql(`
  query Requests($status: ShopRequestStatus, $after: String) {
    shopRequests(status: $status, first: 20, after: $after) { edges { cursor node { ...RequestCard } } pageInfo { ...More } }
  }
`);
const RESOLVE = graphql(`
  mutation ResolveRequest($id: ID!, $approve: Boolean!, $reason: String) {
    result: resolveShopRequest(id: $id, approve: $approve, reason: $reason) { userErrors { ...Refusal } }
  }
`);

const fieldNames: Record<string, Words> = {
  name: "Name",
  type: "Type",
  location: "Location",
  images: "Photos",
  area: "Area",
  address: "Address",
  averagePrice: "Price",
  openHours: "Opening hours",
  phone: "Phone",
  website: "Website",
  tags: "Tags",
  closed: "Closed for good",
};

const consequences: Record<ShopRequestKind, Words> = {
  NEW_SHOP: "The shop appears in the app at once.",
  EDIT: "The shop gets exactly these values.",
  CLAIM: "Its author becomes the shop's manager, and can then change its page and sell deals.",
};

function Value({ field, text }: { field: string; text: string | null }) {
  if (text === null) return "–";
  if (field === "images") return <Photos photos={text.split("\n").map((url) => ({ url }))} />;
  if (field === "closed") return t(text === "true" ? "Yes" : "No");
  return <span className="prose">{field === "averagePrice" ? money(Number(text)) : text}</span>;
}

function Request({ request }: { request: RequestCardFragment }) {
  const { id, kind, shop, changes, note, reason } = request;
  const name = shop?.name ?? changes.find(({ field }) => field === "name")?.to ?? "";
  const closes = changes.some(({ field, to }) => field === "closed" && to === "true");
  const consequence = closes
    ? "It leaves search, its deals end, and every unused order is refunded. Reopening does not bring those orders back."
    : consequences[kind];
  const answer = (approve: boolean, reason: string | null) => change(RESOLVE, { id, approve, reason });
  return (
    <Stack component="article" className="card" gap="xs">
      <Spread>
        <Group gap="xs">
          <Badge>{t(requestNames[kind])}</Badge>
          <Text fw={600}>{shop ? <Link to={`/shops/${shop.id}/page`}>{name}</Link> : name}</Text>
        </Group>
        <When at={request.createdAt} />
      </Spread>
      <Details wraps parts={[t("by {{name}}", { name: request.author.nickname }), shop?.address, shop?.phone]} />
      {changes.length > 0 && (
        <Sheet
          name={`${name} ${id.slice(-4)}`}
          rows={changes}
          keyOf={({ field }) => field}
          columns={[
            { title: t("Field"), kind: "line", cell: ({ field }) => t(fieldNames[field] ?? "Field") },
            { title: t("Before"), cell: ({ field, from }) => <Value field={field} text={from} /> },
            {
              title: t("After"),
              cell: ({ field, to }) => (
                <b>
                  <Value field={field} text={to} />
                </b>
              ),
            },
          ]}
        />
      )}
      {note && (
        <Text size="sm" className="prose">
          <b>{t("Note")}</b> {note}
        </Text>
      )}
      {reason && <Text size="sm">{t("Reason: {{reason}}", { reason })}</Text>}
      {request.status === "OPEN" && (
        <Group gap="xs">
          <Dialog
            label={t("Approve")}
            button={{ size: "xs", variant: "filled" }}
            warning={t(consequence)}
            onSubmit={() => answer(true, null)}
          />
          <Dialog label={t("Reject")} button={{ size: "xs" }} onSubmit={({ text }) => answer(false, text("reason"))}>
            <TextInput name="reason" label={t("Reason, which its author is told")} required data-autofocus />
          </Dialog>
        </Group>
      )}
    </Stack>
  );
}

export default function Requests() {
  const [params, setFilters] = useFilters();
  const tabs = { OPEN: t("Waiting"), APPROVED: t("Approved"), REJECTED: t("Rejected") };
  const status = chosen(tabs, params.get("status"));
  const screen = useScreen(REQUESTS, { status });
  return (
    <>
      <Heading>{t("Requests")}</Heading>
      <Tabs options={tabs} value={status} onChange={(next) => setFilters({ status: next })} />
      <Loaded screen={screen}>
        {({ shopRequests }) => (
          <List screen={screen} of={shopRequests} empty={t("No requests")}>
            {({ node }) => <Request key={node.id} request={node} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
