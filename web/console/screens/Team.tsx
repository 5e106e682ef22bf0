import { Badge, Checkbox, Group, Stack, Text, TextInput } from "@mantine/core";
import { change } from "@shared/api";
import { Face, Spread } from "@shared/bits";
import { connection } from "@shared/client";
import { Dialog } from "@shared/Dialog";
import { Complaint } from "@shared/errors";
import type { Values } from "@shared/form";
import { graphql } from "@shared/generated";
import type { SiteRole } from "@shared/generated/graphql";
import { t, type Text as Words } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";

const TEAM = graphql(`query Team { team { isAdmin roles user { ...Person } } }`);
const FIND = graphql(
  `query FindColleague($phone: String!) { userByPhone(phone: $phone) { id } team { roles user { id } } }`,
);
const SET_ROLES = graphql(`
  mutation SetRoles($id: ID!, $roles: [SiteRole!]!) { result: setSiteRoles(userId: $id, roles: $roles) { userErrors { ...Refusal } } }
`);

const roleTexts: Record<SiteRole, [Words, Words]> = {
  MODERATOR: ["Moderator", "Judges reports, removes blogs and suspends people"],
  CATALOG: ["Catalogue", "Keeps the shops right, and appoints their managers"],
  SUPPORT: ["Support", "Sees phones and orders, starts refunds and moves accounts"],
  FINANCE: ["Finance", "Sees all sales, and records payments and refunds"],
};
const allRoles = Object.keys(roleTexts) as SiteRole[];

const setRoles = (id: string, values: Values, kept: SiteRole[] = []) =>
  change(SET_ROLES, {
    id,
    roles: allRoles.filter((role) => values.all("roles").includes(role) || kept.includes(role)),
  });

async function add(values: Values): Promise<void> {
  const { data } = await connection().client.query({
    query: FIND,
    variables: { phone: values.text("phone") },
    fetchPolicy: "no-cache",
  });
  if (!data?.userByPhone) throw new Complaint(t("That phone has no account. Its owner must sign in once first."));
  const { id } = data.userByPhone;
  await setRoles(id, values, data.team?.find(({ user }) => user.id === id)?.roles);
}

function Roles({ held }: { held: SiteRole[] }) {
  return (
    <Stack gap="sm">
      {allRoles.map((role) => (
        <Checkbox
          key={role}
          name="roles"
          value={role}
          defaultChecked={held.includes(role)}
          label={t(roleTexts[role][0])}
          description={t(roleTexts[role][1])}
        />
      ))}
    </Stack>
  );
}

export default function Team() {
  const screen = useScreen(TEAM, {});
  return (
    <>
      <Spread>
        <Heading>{t("Team")}</Heading>
        <Dialog label={t("Add a person")} submit={t("Save")} button={{ variant: "filled" }} onSubmit={add}>
          <TextInput name="phone" type="tel" label={t("Phone")} required data-autofocus />
          <Roles held={[]} />
        </Dialog>
      </Spread>
      <Loaded screen={screen}>
        {({ team }) => (
          <div className="rows">
            {team?.map(({ user, roles, isAdmin }) => (
              <article key={user.id} className="card">
                <Spread>
                  <Group gap="xs">
                    <Face person={user} />
                    <Text fw={600}>{user.nickname}</Text>
                    {isAdmin ? (
                      <Badge>{t("Admin")}</Badge>
                    ) : (
                      roles.map((role) => (
                        <Badge key={role} color="gray">
                          {t(roleTexts[role][0])}
                        </Badge>
                      ))
                    )}
                  </Group>
                  {!isAdmin && (
                    <Dialog
                      label={t("Change roles")}
                      submit={t("Save")}
                      button={{ size: "xs", flex: "none" }}
                      warning={t("With no role, they leave the team.")}
                      onSubmit={(values) => setRoles(user.id, values)}
                    >
                      <Roles held={roles} />
                    </Dialog>
                  )}
                </Spread>
              </article>
            ))}
          </div>
        )}
      </Loaded>
    </>
  );
}
