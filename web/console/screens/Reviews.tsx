import { Group, Stack, Text, Textarea } from "@mantine/core";
import { run } from "@shared/api";
import { Spread, Stars, When } from "@shared/bits";
import { Dialog } from "@shared/Dialog";
import { graphql } from "@shared/generated";
import type { OwnReviewFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { useParams } from "react-router";
import { Photos } from "../parts/Photos";

graphql(`
  fragment OwnReview on Blog {
    id title content rating publishedAt
    images { ...Photo }
    author { id nickname }
    shopReply { id content }
  }
`);
const REVIEWS = graphql(`
  query OwnReviews($id: ID!, $after: String) {
    shop(id: $id) { id name reviews(first: 20, after: $after) { edges { cursor node { ...OwnReview } } pageInfo { ...More } } }
  }
`);
const REPLY = graphql(`
  mutation ReplyAsShop($id: ID!, $content: String) {
    result: replyAsShop(blogId: $id, content: $content) { blog { id shopReply { id content } } userErrors { ...Refusal } }
  }
`);

function Review({ review }: { review: OwnReviewFragment }) {
  const { id, shopReply } = review;
  return (
    <Stack component="article" className="card" gap="xs">
      <Spread>
        <Group gap="xs">
          <Stars value={review.rating ?? 0} />
          <Text size="sm">{review.author.nickname}</Text>
        </Group>
        <When at={review.publishedAt} />
      </Spread>
      <div>
        <Text fw={600}>{review.title}</Text>
        <Text size="sm" className="prose">
          {review.content}
        </Text>
      </div>
      <Photos photos={review.images} />
      {shopReply && (
        <Text size="sm" className="evidence">
          <b>{t("The shop's reply")}</b> {shopReply.content}
        </Text>
      )}
      <Group gap="xs">
        <Dialog
          label={t(shopReply ? "Edit the reply" : "Reply")}
          submit={t("Publish")}
          button={{ size: "xs" }}
          onSubmit={({ text }) => run(REPLY, { id, content: text("content") })}
        >
          <Textarea
            name="content"
            label={t("Everyone can read your reply")}
            rows={5}
            defaultValue={shopReply?.content}
            required
            data-autofocus
          />
        </Dialog>
        {shopReply && (
          <Dialog
            label={t("Remove the reply")}
            button={{ size: "xs" }}
            isDangerous
            warning={t("The reply will be gone for good.")}
            onSubmit={() => run(REPLY, { id, content: null })}
          />
        )}
      </Group>
    </Stack>
  );
}

export default function Reviews() {
  const screen = useScreen(REVIEWS, { id: useParams().id ?? "" });
  return (
    <>
      <Heading>{t("Reviews")}</Heading>
      <Loaded screen={screen}>
        {({ shop }) => (
          <List screen={screen} of={shop?.reviews} empty={t("No reviews yet")}>
            {({ node }) => <Review key={node.id} review={node} />}
          </List>
        )}
      </Loaded>
    </>
  );
}
