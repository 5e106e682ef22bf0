import { Group, NativeSelect, TextInput } from "@mantine/core";
import { change } from "@shared/api";
import { Spread } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import type { Values } from "@shared/form";
import { graphql } from "@shared/generated";
import type { TypesQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Empty, Heading, Loaded, useScreen } from "@shared/screen";
import { Sheet } from "../parts/Sheet";

const TYPES = graphql(`query Types { shopTypes { id name sort } }`);
const CREATE = graphql(`
  mutation CreateType($input: CreateShopTypeInput!) { result: createShopType(input: $input) { userErrors { ...Refusal } } }
`);
const UPDATE = graphql(`
  mutation UpdateType($id: ID!, $input: UpdateShopTypeInput!) {
    result: updateShopType(id: $id, input: $input) { userErrors { ...Refusal } }
  }
`);
const DELETE = graphql(`
  mutation DeleteType($id: ID!, $moveTo: ID) { result: deleteShopType(id: $id, moveTo: $moveTo) { userErrors { ...Refusal } } }
`);

type Type = TypesQuery["shopTypes"][number];

const inputOf = ({ text }: Values) => ({ name: text("name"), sort: text("sort") ? Number(text("sort")) : undefined });

function Fields({ type }: { type?: Type }) {
  return (
    <>
      <TextInput name="name" label={t("Name")} defaultValue={type?.name} required data-autofocus />
      <TextInput name="sort" type="number" label={t("Place in the list")} defaultValue={type?.sort} />
    </>
  );
}

function Actions({ type, all }: { type: Type; all: Type[] }) {
  const { id } = type;
  const others = all.filter((other) => other.id !== id).map((other) => ({ value: other.id, label: other.name }));
  return (
    <Group gap="xs" wrap="nowrap" justify="end">
      <Dialog
        label={t("Edit")}
        submit={t("Save")}
        button={{ size: "xs" }}
        onSubmit={(values) => change(UPDATE, { id, input: inputOf(values) })}
      >
        <Fields type={type} />
      </Dialog>
      <Dialog
        label={t("Delete")}
        button={{ size: "xs" }}
        isDangerous
        warning={t("“{{name}}” will be gone for good, and its shops get another type.", { name: type.name })}
        onSubmit={({ optional }) => change(DELETE, { id, moveTo: optional("moveTo") })}
      >
        {others.length > 0 && (
          <NativeSelect name="moveTo" label={t("Move its shops to")} data={["", ...others]} required />
        )}
      </Dialog>
    </Group>
  );
}

export default function Types() {
  const screen = useScreen(TYPES, {});
  return (
    <>
      <Spread>
        <Heading>{t("Types")}</Heading>
        <Dialog
          label={t("New type")}
          submit={t("Save")}
          button={{ variant: "filled" }}
          onSubmit={(values) => change(CREATE, { input: inputOf(values) })}
        >
          <Fields />
        </Dialog>
      </Spread>
      <Loaded screen={screen}>
        {({ shopTypes }) =>
          shopTypes.length === 0 ? (
            <Empty text={t("Nothing here yet")} />
          ) : (
            <Sheet
              name={t("Types")}
              rows={shopTypes}
              keyOf={({ id }) => id}
              columns={[
                { title: t("Name"), cell: ({ name }) => name },
                { title: t("Actions"), kind: "figure", cell: (type) => <Actions type={type} all={shopTypes} /> },
              ]}
            />
          )
        }
      </Loaded>
    </>
  );
}
