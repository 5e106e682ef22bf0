import { Stack } from "@mantine/core";
import { run } from "@shared/api";
import { site } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { NEW_SHOP, ShopForm } from "@shared/ShopForm";
import { Empty, Heading, Loaded, useScreen } from "@shared/screen";
import { Link, useNavigate } from "react-router";

const CREATE = graphql(`
  mutation CreateShop($input: CreateShopInput!) { result: createShop(input: $input) { shop { id } userErrors { ...Refusal } } }
`);

export default function NewShop() {
  const navigate = useNavigate();
  const screen = useScreen(NEW_SHOP, { datum: site().mapTiles?.datum });
  return (
    <Stack maw="40rem">
      <Heading>{t("New shop")}</Heading>
      <Loaded screen={screen}>
        {({ shopTypes, site }) =>
          shopTypes.length === 0 ? (
            <Empty text={t("This site has no types of shop yet, so none can be added.")}>
              <Link className="link" to="/types">
                {t("New type")}
              </Link>
            </Empty>
          ) : (
            <ShopForm
              types={shopTypes}
              center={site.center}
              submit={t("Save")}
              onSubmit={async (input) => {
                const { shop } = await run(CREATE, { input });
                notify(t("Your changes have been saved."));
                await navigate(`/shops/${shop?.id}/page`);
              }}
            />
          )
        }
      </Loaded>
    </Stack>
  );
}
