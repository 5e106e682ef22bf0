import { Badge, Button, Stack, Text } from "@mantine/core";
import { Details, Spread, When } from "@shared/bits";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { requestNames } from "@shared/names";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";

const REQUESTS = graphql(`
  query MyRequests($after: String) {
    viewer {
      id
      shopRequests(first: 20, after: $after) {
        edges { cursor node { id kind status reason createdAt shop { id name } changes { field to } } }
        pageInfo { ...More }
      }
    }
  }
`);

const statuses = {
  OPEN: ["Waiting", "indigo"],
  APPROVED: ["Approved", "teal"],
  REJECTED: ["Rejected", "gray"],
} as const;

export default function Requests() {
  const screen = useScreen(REQUESTS, {});
  return (
    <Stack className="reading" gap="sm">
      <Heading>{t("My requests")}</Heading>
      <Loaded screen={screen}>
        {({ viewer }) => (
          <List
            screen={screen}
            of={viewer?.shopRequests}
            empty={t("Shops that you add, correct or claim will appear here.")}
          >
            {({ node: { id, kind, status, reason, createdAt, shop, changes } }) => (
              <article key={id} className="card">
                <Spread>
                  <Text fw={600} truncate>
                    {shop ? (
                      <Link to={`/shops/${shop.id}`} className="whole">
                        {shop.name}
                      </Link>
                    ) : (
                      changes.find(({ field }) => field === "name")?.to
                    )}
                  </Text>
                  <Badge color={statuses[status][1]} flex="none">
                    {t(statuses[status][0])}
                  </Badge>
                </Spread>
                <Spread>
                  <Details parts={[t(requestNames[kind])]} />
                  <When at={createdAt} />
                </Spread>
                {reason && <Text size="sm">{t("Reason: {{reason}}", { reason })}</Text>}
              </article>
            )}
          </List>
        )}
      </Loaded>
      <Button component={Link} to="/shops/new" variant="default">
        {t("Add a missing shop")}
      </Button>
    </Stack>
  );
}
