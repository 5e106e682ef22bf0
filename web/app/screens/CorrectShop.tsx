import { Checkbox, Stack, Textarea } from "@mantine/core";
import { run } from "@shared/api";
import { site } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { SHOP_TO_EDIT, ShopForm } from "@shared/ShopForm";
import { Heading, Loaded, NotFound, Ready, useScreen } from "@shared/screen";
import { useNavigate, useParams } from "react-router";

const SUGGEST_EDIT = graphql(`
  mutation SuggestShopEdit($id: ID!, $input: UpdateShopInput!, $note: String) {
    result: suggestShopEdit(id: $id, input: $input, note: $note) { userErrors { ...Refusal } }
  }
`);

function Correction() {
  const [navigate, { id = "" }] = [useNavigate(), useParams()];
  const screen = useScreen(SHOP_TO_EDIT, { id, datum: site().mapTiles?.datum });
  return (
    <Loaded screen={screen}>
      {({ shopTypes, shop }) =>
        shop ? (
          <ShopForm
            types={shopTypes}
            shop={shop}
            submit={t("Send")}
            onSubmit={async (_, changed, values) => {
              const input = { ...changed, closed: values.text("closed") !== "" };
              await run(SUGGEST_EDIT, { id, input, note: values.optional("note") });
              notify(t("Thank you. You will get a message when the team has looked at it."));
              await navigate("/me/requests", { replace: true });
            }}
          >
            <Checkbox name="closed" label={t("Closed for good")} defaultChecked={shop.closed} />
            <Textarea name="note" label={t("Note")} />
          </ShopForm>
        ) : (
          <NotFound />
        )
      }
    </Loaded>
  );
}

export default function CorrectShop() {
  return (
    <Stack className="narrow">
      <Heading>{t("Correct this")}</Heading>
      <Ready>
        <Correction />
      </Ready>
    </Stack>
  );
}
