import { Badge, Group, Stack, Text } from "@mantine/core";
import { Face, Picture, Spread, Stars, When } from "@shared/bits";
import { graphql } from "@shared/generated";
import type { PhotoFragment, ReviewFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Link } from "react-router";
import { LikeButton } from "./BlogCard";
import { Report } from "./Report";

graphql(`
  fragment Review on Blog { ...BlogCard isVerifiedVisit isByStaff commentCount shopReply { id content createdAt } }
`);

export function Verdict({ blog }: { blog: ReviewFragment }) {
  return (
    <Group gap="xs">
      {blog.rating && <Stars value={blog.rating} />}
      {blog.isVerifiedVisit && <Badge color="teal">{t("Used a deal here")}</Badge>}
      {blog.isByStaff && <Badge color="gray">{t("Works here")}</Badge>}
    </Group>
  );
}

export function ShopReply({ blog: { shopReply } }: { blog: ReviewFragment }) {
  if (!shopReply) return null;
  return (
    <div className="reply">
      <Spread>
        <Text size="sm" fw={600}>
          {t("The shop's reply")}
        </Text>
        <Report id={shopReply.id} />
      </Spread>
      <Text size="sm" className="prose">
        {shopReply.content}
      </Text>
    </div>
  );
}

/** Large pictures side by side. Each leads to its full size. */
export function Strip({ photos }: { photos: PhotoFragment[] }) {
  if (photos.length === 0) return null;
  return (
    <div className="strip">
      {photos.map(({ url, large }, i) => (
        <a key={url} href={url} aria-label={t("Photo {{n}}", { n: i + 1 })}>
          <Picture src={large} className="hero" />
        </a>
      ))}
    </div>
  );
}

export function Review({ blog }: { blog: ReviewFragment }) {
  return (
    <Stack component="article" className="card" gap="xs">
      <Spread>
        <Link to={`/people/${blog.author.id}`} className="item">
          <Face person={blog.author} size={32} />
          <Text size="sm" fw={500}>
            {blog.author.nickname}
          </Text>
        </Link>
        <When at={blog.publishedAt} />
      </Spread>
      <Verdict blog={blog} />
      <Link to={`/blogs/${blog.id}`}>
        <Text component="h3" fw={600}>
          {blog.title}
        </Text>
        <Text size="sm" lineClamp={5} className="prose">
          {blog.content}
        </Text>
        {blog.images.length > 0 && (
          <Group gap={6} mt="xs">
            {blog.images.slice(0, 3).map(({ url, small }) => (
              <Picture key={url} src={small} />
            ))}
          </Group>
        )}
      </Link>
      <ShopReply blog={blog} />
      <Spread>
        <Text component={Link} to={`/blogs/${blog.id}`} size="sm" c="dimmed">
          {t("{{count}} comments", { count: blog.commentCount })}
        </Text>
        <LikeButton blog={blog} />
      </Spread>
    </Stack>
  );
}
