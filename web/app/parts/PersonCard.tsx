import { Button, Text } from "@mantine/core";
import { tap } from "@shared/api";
import { Details, Face } from "@shared/bits";
import { graphql } from "@shared/generated";
import type { PersonCardFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { useIfSignedIn } from "@shared/SignedIn";
import { useViewer } from "@shared/shell";
import { Link } from "react-router";

graphql(`fragment PersonCard on User { ...Person bio isFollowing isFollowedBy followerCount }`);

const FOLLOW = graphql(`
  mutation Follow($id: ID!) {
    result: followUsers(ids: [$id]) { users { ...PersonCard } userErrors { ...Refusal } }
  }
`);
const UNFOLLOW = graphql(`
  mutation Unfollow($id: ID!) {
    result: unfollowUsers(ids: [$id]) { users { ...PersonCard } userErrors { ...Refusal } }
  }
`);

export function FollowButton({ person }: { person: PersonCardFragment }) {
  const ifSignedIn = useIfSignedIn();
  const { id, isFollowing, isFollowedBy, followerCount } = person;
  if (useViewer()?.user.id === id) return null;
  function toggle(): void {
    if (isFollowing) tap(person, { isFollowing: false, followerCount: followerCount - 1 }, UNFOLLOW, { id });
    else tap(person, { isFollowing: true, followerCount: followerCount + 1 }, FOLLOW, { id });
  }
  const label = isFollowing ? (isFollowedBy ? "Mutual" : "Following") : isFollowedBy ? "Follow back" : "Follow";
  return (
    <Button
      className="above"
      size="xs"
      radius="xl"
      flex="none"
      variant={isFollowing ? "default" : "filled"}
      aria-pressed={isFollowing}
      onClick={() => ifSignedIn(toggle)}
    >
      {t(label)}
    </Button>
  );
}

export function PersonCard({ person }: { person: PersonCardFragment }) {
  return (
    <article className="card item">
      <Face person={person} size={44} />
      <div className="text">
        <Text component="h3" fw={600} truncate>
          <Link to={`/people/${person.id}`} className="whole">
            {person.nickname}
          </Link>
        </Text>
        <Details parts={[person.bio]} />
      </div>
      <FollowButton person={person} />
    </article>
  );
}
