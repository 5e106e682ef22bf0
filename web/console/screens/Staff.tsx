import { Alert, Badge, Group, Text } from "@mantine/core";
import { change, run } from "@shared/api";
import { Face, Spread } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { Action } from "@shared/form";
import { dateTime } from "@shared/format";
import { graphql } from "@shared/generated";
import type { InviteMutation, StaffRole } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Empty, Heading, Loaded, useScreen } from "@shared/screen";
import { useViewer } from "@shared/shell";
import { useState } from "react";
import { useParams } from "react-router";
import { holds } from "../sections";

const STAFF = graphql(`query Staff($id: ID!) { shop(id: $id) { id name staff { role user { ...Person } } } }`);
const INVITE = graphql(`
  mutation Invite($id: ID!, $role: StaffRole!) { result: inviteStaff(shopId: $id, role: $role) { code expiresAt userErrors { ...Refusal } } }
`);
const REMOVE = graphql(`
  mutation RemoveStaff($id: ID!, $userId: ID!) { result: removeStaff(shopId: $id, userId: $userId) { userErrors { ...Refusal } } }
`);

export default function Staff() {
  const { id = "" } = useParams();
  const screen = useScreen(STAFF, { id });
  const appoints = holds(useViewer(), ["CATALOG"]);
  const [invitation, setInvitation] = useState<InviteMutation["result"]>();
  const invite = async (role: StaffRole): Promise<void> => setInvitation(await run(INVITE, { id, role }));
  return (
    <>
      <Heading>{t("Staff")}</Heading>
      <Group gap="xs">
        <Action onPress={() => invite("CASHIER")}>{t("Invite a cashier")}</Action>
        {appoints && (
          <Action variant="default" onPress={() => invite("MANAGER")}>
            {t("Invite a manager")}
          </Action>
        )}
      </Group>
      {invitation?.expiresAt && (
        <Alert role="status" color="teal">
          <Text ff="monospace" fz="xl" fw={700}>
            {invitation.code}
          </Text>
          {t("They type this at {{address}}. It works once, until {{time}}.", {
            address: `${location.host}/console/join`,
            time: dateTime(invitation.expiresAt),
          })}
        </Alert>
      )}
      <Loaded screen={screen}>
        {({ shop }) => (
          <div className="rows">
            {!shop?.staff?.length && <Empty text={t("Nobody here yet")} />}
            {shop?.staff?.map(({ role, user }) => (
              <article key={user.id} className="card">
                <Spread>
                  <Group gap="sm">
                    <Face person={user} />
                    <Text fw={600}>{user.nickname}</Text>
                    <Badge color="gray">{t(role === "MANAGER" ? "Manager" : "Cashier")}</Badge>
                  </Group>
                  {(appoints || role === "CASHIER") && (
                    <Dialog
                      label={t("Remove")}
                      button={{ size: "xs", flex: "none" }}
                      isDangerous
                      warning={t("{{name}} loses access to this shop at once.", { name: user.nickname })}
                      onSubmit={() => change(REMOVE, { id, userId: user.id })}
                    />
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
