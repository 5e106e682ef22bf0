import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { forget, run, unchangedPlaces } from "@shared/api";
import { Face, Spread, When } from "@shared/bits";
import { Dialog, quiet } from "@shared/Dialog";
import { graphql } from "@shared/generated";
import type { BlogPageQuery } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, NotFound, useScreen } from "@shared/screen";
import { useViewer } from "@shared/shell";
import { Link, useNavigate, useParams } from "react-router";
import { LikeButton } from "../parts/BlogCard";
import { Comment, NewComment } from "../parts/Comments";
import { FollowButton } from "../parts/PersonCard";
import { Report } from "../parts/Report";
import { ShopReply, Strip, Verdict } from "../parts/Review";
import { ShopCard } from "../parts/ShopCard";

const BLOG = graphql(`
  query BlogPage($id: ID!, $after: String) {
    blog(id: $id) {
      ...Review
      editedAt
      author { ...PersonCard }
      shop { ...ShopCard }
      topLikers { ...Person }
      comments(first: 30, after: $after) { edges { cursor node { ...Comment } } pageInfo { ...More } }
    }
  }
`);
const DELETE_BLOG = graphql(
  `mutation DeleteBlog($id: ID!) { result: deleteBlog(id: $id) { userErrors { ...Refusal } } }`,
);

function Article({ blog }: { blog: NonNullable<BlogPageQuery["blog"]> }) {
  const navigate = useNavigate();
  const { id, author } = blog;
  async function remove(): Promise<void> {
    await run(DELETE_BLOG, { id });
    unchangedPlaces.clear();
    await navigate(`/people/${author.id}`, { replace: true });
    forget(blog);
  }
  return (
    <Stack component="article" className="card" gap="sm">
      <Spread>
        <Link to={`/people/${author.id}`} className="item">
          <Face person={author} size={40} />
          <div>
            <Text fw={600} size="sm">
              {author.nickname}
            </Text>
            <Group gap={6} fz="xs" c="dimmed">
              <When at={blog.publishedAt} />
              {blog.editedAt && t("edited")}
            </Group>
          </div>
        </Link>
        <FollowButton person={author} />
      </Spread>
      <Strip photos={blog.images} />
      <Heading>{blog.title}</Heading>
      <Verdict blog={blog} />
      <p className="prose">{blog.content}</p>
      <ShopReply blog={blog} />
      <Group gap={4} ml={-8}>
        <LikeButton blog={blog} />
        {blog.topLikers.map((liker) => (
          <Link key={liker.id} to={`/people/${liker.id}`} aria-label={t("Liked by {{name}}", { name: liker.nickname })}>
            <Face person={liker} size={26} />
          </Link>
        ))}
        <Group gap={0} ml="auto" mr={-8}>
          {useViewer()?.user.id === author.id ? (
            <>
              <Button {...quiet} component={Link} to="edit">
                {t("Edit")}
              </Button>
              <Dialog
                label={t("Delete")}
                button={quiet}
                isDangerous
                warning={t("The blog, its likes and its comments will be gone for good.")}
                onSubmit={remove}
              />
            </>
          ) : (
            <Report id={id} />
          )}
        </Group>
      </Group>
    </Stack>
  );
}

export default function BlogPage() {
  const screen = useScreen(BLOG, { id: useParams().id ?? "" });
  return (
    <Stack className="reading" gap="sm">
      <Loaded screen={screen}>
        {({ blog }) =>
          blog ? (
            <>
              <Article blog={blog} />
              {blog.shop && <ShopCard shop={blog.shop} />}
              <Title order={2}>{t("{{count}} comments", { count: blog.commentCount })}</Title>
              <NewComment blogId={blog.id} />
              <List screen={screen} of={blog.comments} empty={t("Be the first to say something.")}>
                {({ node }) => <Comment key={node.id} comment={node} blog={blog} />}
              </List>
            </>
          ) : (
            <NotFound />
          )
        }
      </Loaded>
    </Stack>
  );
}
