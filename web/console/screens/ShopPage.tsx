import { Alert, Group, Stack, Text, Title } from "@mantine/core";
import { change } from "@shared/api";
import { Spread } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { Action } from "@shared/form";
import { site } from "@shared/format";
import { graphql } from "@shared/generated";
import type { ShopDetailsFragment, UpdateShopInput } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { SHOP_TO_EDIT, ShopForm } from "@shared/ShopForm";
import { Heading, Loaded, NotFound, useScreen } from "@shared/screen";
import { useViewer } from "@shared/shell";
import { WeeklyHours } from "@shared/WeeklyHours";
import { useParams } from "react-router";
import { holds } from "../sections";

const UPDATE = graphql(`
  mutation UpdateShop($id: ID!, $input: UpdateShopInput!) { result: updateShop(id: $id, input: $input) { userErrors { ...Refusal } } }
`);

async function update(id: string, input: UpdateShopInput): Promise<void> {
  await change(UPDATE, { id, input });
  notify(t("Your changes have been saved."));
}

function Hours({ shop }: { shop: ShopDetailsFragment }) {
  if (!shop.openHours) return null;
  return (
    <Stack className="card" gap="xs">
      <Title order={2}>{t("How the hours are read")}</Title>
      {shop.weeklyHours ? (
        <WeeklyHours spans={shop.weeklyHours} />
      ) : (
        <Text size="sm">{t("They are shown as typed, but the app cannot tell when you are open.")}</Text>
      )}
    </Stack>
  );
}

function Closing({ shop: { id, closed } }: { shop: ShopDetailsFragment }) {
  return (
    <Group>
      {closed ? (
        <Action variant="default" onPress={() => update(id, { closed: false })}>
          {t("Reopen the shop")}
        </Action>
      ) : (
        <Dialog
          label={t("Close the shop for good")}
          isDangerous
          warning={t(
            "It leaves search, its deals end, and every unused order is refunded. Reopening does not bring those orders back.",
          )}
          onSubmit={() => update(id, { closed: true })}
        />
      )}
    </Group>
  );
}

export default function ShopPage() {
  const { id = "" } = useParams();
  const screen = useScreen(SHOP_TO_EDIT, { id, datum: site().mapTiles?.datum });
  const canClose = holds(useViewer(), ["CATALOG"]);
  return (
    <Stack maw="40rem">
      <Loaded screen={screen}>
        {({ shopTypes, shop }) =>
          shop ? (
            <>
              <Spread>
                <Heading>{t("Shop page")}</Heading>
                <a className="link" href={`/app/shops/${id}`}>
                  {t("See it in the app")}
                </a>
              </Spread>
              {shop.closed && <Alert color="gray">{t("This shop has closed.")}</Alert>}
              <ShopForm
                types={shopTypes}
                shop={shop}
                submit={t("Save")}
                onSubmit={(_, changed) => update(id, changed)}
              />
              <Hours shop={shop} />
              {canClose && <Closing shop={shop} />}
            </>
          ) : (
            <NotFound />
          )
        }
      </Loaded>
    </Stack>
  );
}
