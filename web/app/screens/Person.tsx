import { Button, Group, Stack, Text, VisuallyHidden } from "@mantine/core";
import { change } from "@shared/api";
import { chosen, Details, Face, Tabs, useFilters } from "@shared/bits";
import { Dialog, quiet } from "@shared/Dialog";
import { Action } from "@shared/form";
import { count } from "@shared/format";
import { graphql } from "@shared/generated";
import type { PersonPageQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, Loading, NotFound, useScreen } from "@shared/screen";
import { token } from "@shared/session";
import { useViewer } from "@shared/shell";
import { useRef } from "react";
import { Link, useParams } from "react-router";
import { BlogCard } from "../parts/BlogCard";
import { UNBLOCK } from "../parts/blocks";
import { FollowButton, PersonCard } from "../parts/PersonCard";
import { Report } from "../parts/Report";

const PERSON = graphql(`
  query PersonPage(
    $id: ID!, $after: String, $blogs: Boolean!, $liked: Boolean!, $fans: Boolean!, $following: Boolean!, $common: Boolean!
  ) {
    user(id: $id) {
      ...PersonCard
      city followingCount isBlocked
      blogs(first: 20, after: $after) @include(if: $blogs) { edges { cursor node { ...BlogCard } } pageInfo { ...More } }
      likedBlogs(first: 20, after: $after) @include(if: $liked) { edges { cursor node { ...BlogCard } } pageInfo { ...More } }
      followers(first: 20, after: $after) @include(if: $fans) { edges { cursor node { ...PersonCard } } pageInfo { ...More } }
      following(first: 20, after: $after) @include(if: $following) { edges { cursor node { ...PersonCard } } pageInfo { ...More } }
      commonFollows(first: 20, after: $after) @include(if: $common) { edges { cursor node { ...PersonCard } } pageInfo { ...More } }
    }
  }
`);
const BLOCK = graphql(`mutation Block($id: ID!) { result: blockUser(id: $id) { userErrors { ...Refusal } } }`);

type Person = NonNullable<PersonPageQuery["user"]>;

function Header({ person }: { person: Person }) {
  const me = useViewer()?.user.id;
  const { id } = person;
  return (
    <Stack className="card" gap="sm">
      <div className="item">
        <Face person={person} size={64} />
        <div className="text">
          <Heading>{person.nickname}</Heading>
          <Details
            parts={[
              t("{{fans}} fans · {{following}} following", {
                fans: count(person.followerCount),
                following: count(person.followingCount),
              }),
              person.city,
            ]}
          />
        </div>
      </div>
      {person.bio && <Text className="prose">{person.bio}</Text>}
      <Group gap="xs">
        {me === id && (
          <Button component={Link} to="/me/profile" variant="default" size="xs" radius="xl">
            {t("Edit profile")}
          </Button>
        )}
        {person.isBlocked ? (
          <Action variant="default" size="xs" radius="xl" onPress={() => change(UNBLOCK, { id })}>
            {t("Unblock")}
          </Action>
        ) : (
          <FollowButton person={person} />
        )}
        {me && me !== id && (
          <Group gap={0} ml="auto" mr={-8}>
            {!person.isBlocked && (
              <Dialog
                label={t("Block")}
                button={quiet}
                isDangerous
                warning={t("You will not see each other's blogs and comments, and your follows end.")}
                onSubmit={() => change(BLOCK, { id })}
              />
            )}
            <Report id={id} />
          </Group>
        )}
      </Group>
    </Stack>
  );
}

export default function PersonPage() {
  const { id = "" } = useParams();
  const [params, setFilters] = useFilters();
  const isAnother = useViewer()?.user.id !== id && token.get() !== null;
  const all = {
    blogs: t("Blogs"),
    liked: t("Liked"),
    fans: t("Fans"),
    following: t("Follows"),
    common: t("In common"),
  };
  const { common: _, ...own } = all;
  const tab = chosen(all, params.get("tab"));
  const screen = useScreen(PERSON, {
    id,
    blogs: tab === "blogs",
    liked: tab === "liked",
    fans: tab === "fans",
    following: tab === "following",
    common: tab === "common",
  });
  // The header and the tabs stay while another tab's list is on its way.
  const last = useRef(screen.data);
  if (screen.data || screen.error || last.current?.user?.id !== id) last.current = screen.data;

  const user = screen.data?.user;
  const [blogs, people] = [user?.blogs ?? user?.likedBlogs, user?.followers ?? user?.following ?? user?.commonFollows];
  return (
    <Stack className="reading" gap="sm">
      <Loaded screen={{ ...screen, data: last.current }}>
        {({ user: person }) =>
          person ? (
            <>
              <Header person={person} />
              <Tabs<typeof tab>
                options={isAnother ? all : own}
                value={tab}
                onChange={(next) => setFilters({ tab: next })}
              />
              <VisuallyHidden component="h2">{all[tab]}</VisuallyHidden>
              {!user && <Loading />}
              {blogs && (
                <List screen={screen} of={blogs} empty={t("Nothing here yet")}>
                  {({ node }) => <BlogCard key={node.id} blog={node} />}
                </List>
              )}
              {people && (
                <List screen={screen} of={people} empty={t("Nobody here yet")}>
                  {({ node }) => <PersonCard key={node.id} person={node} />}
                </List>
              )}
            </>
          ) : (
            <NotFound />
          )
        }
      </Loaded>
    </Stack>
  );
}
