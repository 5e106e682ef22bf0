import { Group, Stack, Text, TextInput } from "@mantine/core";
import { forget, run } from "@shared/api";
import { Details, Spread, When } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { graphql } from "@shared/generated";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { Photos } from "../parts/Photos";
import { Suspend } from "../parts/Suspend";

const LATEST = graphql(`
  query LatestBlogs($after: String) {
    latestBlogs(first: 20, after: $after) {
      edges { cursor node { id title content publishedAt images { ...Photo } author { ...Author } shop { id name } } }
      pageInfo { ...More }
    }
  }
`);
const REMOVE = graphql(`
  mutation RemoveBlog($id: ID!, $reason: String) { result: deleteBlog(id: $id, reason: $reason) { userErrors { ...Refusal } } }
`);

export default function Blogs() {
  const screen = useScreen(LATEST, {});
  return (
    <>
      <Heading>{t("Latest blogs")}</Heading>
      <Loaded screen={screen}>
        {({ latestBlogs }) => (
          <List screen={screen} of={latestBlogs} empty={t("Nobody has written anything here yet.")}>
            {({ node }) => (
              <Stack key={node.id} component="article" className="card" gap={6}>
                <Spread>
                  <Text fw={600}>{node.title}</Text>
                  <When at={node.publishedAt} />
                </Spread>
                <Details parts={[node.author.nickname, node.shop?.name]} />
                <Text size="sm" className="prose">
                  {node.content}
                </Text>
                <Photos photos={node.images} />
                <Group gap="xs">
                  <Dialog
                    label={t("Remove")}
                    button={{ size: "xs" }}
                    isDangerous
                    warning={t("The blog, its likes and its comments will be gone for good.")}
                    onSubmit={({ text }) =>
                      run(REMOVE, { id: node.id, reason: text("reason") }).then(() => forget(node))
                    }
                  >
                    <TextInput name="reason" label={t("Reason, which its author is told")} required data-autofocus />
                  </Dialog>
                  <Suspend person={node.author} />
                </Group>
              </Stack>
            )}
          </List>
        )}
      </Loaded>
    </>
  );
}
