import { Stack, Text } from "@mantine/core";
import { change } from "@shared/api";
import { Face } from "@shared/bits";
import { Action } from "@shared/form";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { UNBLOCK } from "../parts/blocks";

const BLOCKED = graphql(`
  query Blocked($after: String) {
    viewer { id blockedUsers(first: 30, after: $after) { edges { cursor node { ...Person } } pageInfo { ...More } } }
  }
`);

export default function Blocked() {
  const screen = useScreen(BLOCKED, {});
  return (
    <Stack className="narrow" gap="sm">
      <Heading>{t("Blocked people")}</Heading>
      <Loaded screen={screen}>
        {({ viewer }) => (
          <List screen={screen} of={viewer?.blockedUsers} empty={t("You have blocked nobody.")}>
            {({ node }) => (
              <article key={node.id} className="card item">
                <Face person={node} />
                <Text className="text" fw={600} truncate>
                  {node.nickname}
                </Text>
                <Action variant="default" size="xs" radius="xl" onPress={() => change(UNBLOCK, { id: node.id })}>
                  {t("Unblock")}
                </Action>
              </article>
            )}
          </List>
        )}
      </Loaded>
    </Stack>
  );
}
