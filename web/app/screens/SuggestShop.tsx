import { Stack, Textarea } from "@mantine/core";
import { run } from "@shared/api";
import { site } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { NEW_SHOP, ShopForm } from "@shared/ShopForm";
import { Empty, Heading, Loaded, Ready, useScreen } from "@shared/screen";
import { useNavigate } from "react-router";

const SUGGEST = graphql(`
  mutation SuggestShop($input: CreateShopInput!, $note: String) {
    result: suggestShop(input: $input, note: $note) { userErrors { ...Refusal } }
  }
`);

function Suggestion() {
  const navigate = useNavigate();
  const screen = useScreen(NEW_SHOP, { datum: site().mapTiles?.datum });
  return (
    <Loaded screen={screen}>
      {({ shopTypes, site }) =>
        shopTypes.length === 0 ? (
          <Empty text={t("This site has no types of shop yet, so none can be added.")} />
        ) : (
          <ShopForm
            types={shopTypes}
            center={site.center}
            submit={t("Send")}
            onSubmit={async (input, _, values) => {
              await run(SUGGEST, { input, note: values.optional("note") });
              notify(t("Thank you. You will get a message when the team has looked at it."));
              await navigate("/me/requests", { replace: true });
            }}
          >
            <Textarea name="note" label={t("Note")} />
          </ShopForm>
        )
      }
    </Loaded>
  );
}

export default function SuggestShop() {
  return (
    <Stack className="narrow">
      <Heading>{t("Add a missing shop")}</Heading>
      <Ready>
        <Suggestion />
      </Ready>
    </Stack>
  );
}
