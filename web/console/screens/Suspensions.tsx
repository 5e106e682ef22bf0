import { Group, Text } from "@mantine/core";
import { Details, Face, Spread, useFilters } from "@shared/bits";
import { dateTime } from "@shared/format";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { LinkedLookup } from "../parts/Lookup";
import { Suspend } from "../parts/Suspend";

const FIND = graphql(`
  query FindAuthors($query: String!, $after: String) {
    searchUsers(query: $query, first: 20, after: $after) { edges { cursor node { ...Author } } pageInfo { ...More } }
  }
`);

export default function Suspensions() {
  const query = useFilters()[0].get("q") ?? "";
  const screen = useScreen(FIND, { query });
  return (
    <>
      <Heading>{t("Suspensions")}</Heading>
      <LinkedLookup label={t("Nickname")} />
      <Loaded screen={screen}>
        {({ searchUsers }) => (
          <List
            screen={screen}
            of={searchUsers}
            empty={t(query ? "Nobody was found." : "Find a person to suspend them, or to lift their suspension.")}
          >
            {({ node }) => (
              <article key={node.id} className="card">
                <Spread>
                  <Group gap="sm" wrap="nowrap" miw={0}>
                    <Face person={node} />
                    <div style={{ minWidth: 0 }}>
                      <Text fw={600}>{node.nickname}</Text>
                      <Details
                        parts={[
                          node.suspendedUntil && t("Suspended until {{time}}", { time: dateTime(node.suspendedUntil) }),
                        ]}
                      />
                    </div>
                  </Group>
                  <Suspend person={node} />
                </Spread>
              </article>
            )}
          </List>
        )}
      </Loaded>
    </>
  );
}
