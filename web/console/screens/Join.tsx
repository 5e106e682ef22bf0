import { Stack, TextInput } from "@mantine/core";
import { change } from "@shared/api";
import { Form } from "@shared/form";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading } from "@shared/screen";
import { useNavigate } from "react-router";

const JOIN = graphql(`
  mutation Join($code: String!) { result: joinShop(code: $code) { staffMember { shop { id } } userErrors { ...Refusal } } }
`);

export default function Join() {
  const navigate = useNavigate();
  async function join(code: string): Promise<void> {
    const { staffMember } = await change(JOIN, { code });
    await navigate(`/shops/${staffMember?.shop.id}/till`);
  }
  return (
    <Stack className="narrow">
      <Heading>{t("Join a shop")}</Heading>
      <Form submit={t("Join")} onSubmit={({ text }) => join(text("code"))}>
        <TextInput
          name="code"
          label={t("Invitation code")}
          description={t("Once you work at a shop, your stars no longer count there.")}
          autoComplete="off"
          required
        />
      </Form>
    </Stack>
  );
}
