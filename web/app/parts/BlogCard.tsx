import { Button, Group, Stack, Text } from "@mantine/core";
import { tap } from "@shared/api";
import { Face, Picture, Stars, When } from "@shared/bits";
import { count } from "@shared/format";
import { graphql } from "@shared/generated";
import type { BlogCardFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { useIfSignedIn } from "@shared/SignedIn";
import { Heart } from "lucide-react";
import { memo } from "react";
import { Link } from "react-router";

graphql(`
  fragment BlogCard on Blog {
    id title content rating publishedAt likeCount isLiked
    images { ...Photo }
    author { ...Person }
    shop { id name }
  }
`);

const LIKE = graphql(`
  mutation Like($id: ID!) {
    result: likeBlog(id: $id) { blog { id isLiked likeCount topLikers { ...Person } } userErrors { ...Refusal } }
  }
`);
const UNLIKE = graphql(`
  mutation Unlike($id: ID!) {
    result: unlikeBlog(id: $id) { blog { id isLiked likeCount topLikers { ...Person } } userErrors { ...Refusal } }
  }
`);

export function LikeButton({ blog }: { blog: BlogCardFragment }) {
  const ifSignedIn = useIfSignedIn();
  const { id, isLiked, likeCount } = blog;
  function toggle(): void {
    if (isLiked) tap(blog, { isLiked: false, likeCount: likeCount - 1 }, UNLIKE, { id });
    else tap(blog, { isLiked: true, likeCount: likeCount + 1 }, LIKE, { id });
  }
  return (
    <Button
      className="above"
      variant="subtle"
      color="gray"
      c={isLiked ? "var(--accent)" : "dimmed"}
      size="compact-md"
      fz="sm"
      flex="none"
      aria-pressed={isLiked}
      aria-label={t("Like, {{likes}} so far", { likes: count(likeCount) })}
      leftSection={<Heart size={18} fill={isLiked ? "currentColor" : "none"} />}
      onClick={() => ifSignedIn(toggle)}
    >
      {count(likeCount)}
    </Button>
  );
}

export const BlogCard = memo(function BlogCard({ blog }: { blog: BlogCardFragment }) {
  const { id, title, content, rating, shop, author, images } = blog;
  return (
    <Stack component="article" className="card blog" justify="space-between" gap={0}>
      <Group wrap="nowrap" align="start" gap="sm">
        <Stack gap={4} flex={1} miw={0}>
          <Text component="h3" fw={600} truncate>
            <Link to={`/blogs/${id}`} className="whole">
              {title}
            </Link>
          </Text>
          {shop && (
            <Group gap={6} wrap="nowrap">
              {rating && <Stars value={rating} />}
              <Text size="xs" c="dimmed" truncate>
                {shop.name}
              </Text>
            </Group>
          )}
          <Text size="sm" lineClamp={shop ? 2 : 3}>
            {content.slice(0, 300)}
          </Text>
        </Stack>
        {images[0] && <Picture src={images[0].small} />}
      </Group>
      <Group gap="xs" wrap="nowrap">
        <Link to={`/people/${author.id}`} className="above item" style={{ gap: 6, minWidth: 0 }}>
          <Face person={author} size={24} />
          <Text size="xs" truncate>
            {author.nickname}
          </Text>
        </Link>
        <When at={blog.publishedAt} />
        <span style={{ flex: 1 }} />
        <LikeButton blog={blog} />
      </Group>
    </Stack>
  );
});
