import { Button, Stack, Text, Title, VisuallyHidden } from "@mantine/core";
import { Spread } from "@shared/bits";
import type { PersonCardFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { PenLine } from "lucide-react";
import { Link } from "react-router";
import { BlogCard } from "../parts/BlogCard";
import { FEED, useLiveFeed } from "../parts/liveFeed";
import { PersonCard } from "../parts/PersonCard";

function Suggestions({ people }: { people: PersonCardFragment[] }) {
  if (people.length === 0) return null;
  return (
    <Stack component="section" gap="sm">
      <Title order={2}>{t("People to follow")}</Title>
      {people.map((person) => (
        <PersonCard key={person.id} person={person} />
      ))}
    </Stack>
  );
}

export default function Feed() {
  // The subscription brings what has happened since the last visit, so the list is not loaded again.
  const screen = useScreen(FEED, {}, "cache-first");
  const { isConnected, current } = useLiveFeed(screen.data?.feed?.headCursor, screen.retry);
  return (
    <Stack className="reading" gap="sm">
      <Spread>
        <Heading>{t("Feed")}</Heading>
        <Button component={Link} to="/write" leftSection={<PenLine size={16} />}>
          {t("Write")}
        </Button>
      </Spread>
      {!isConnected && (
        <Text size="sm" c="dimmed" role="status">
          {t("New blogs will come when the connection is back.")}
        </Text>
      )}
      <Loaded screen={screen}>
        {({ feed, suggestedUsers }) => (
          <>
            <VisuallyHidden component="h2">{t("Blogs")}</VisuallyHidden>
            <List screen={screen} of={feed} empty={t("Blogs by the people you follow will appear here.")}>
              {({ node }) => {
                const blog = current(node);
                return blog && <BlogCard key={node.id} blog={blog} />;
              }}
            </List>
            {!feed?.pageInfo.hasNextPage && <Suggestions people={suggestedUsers} />}
          </>
        )}
      </Loaded>
    </Stack>
  );
}
