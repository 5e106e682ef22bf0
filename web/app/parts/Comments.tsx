import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { change, newKey } from "@shared/api";
import { Face, When } from "@shared/bits";
import { Dialog, quiet } from "@shared/Dialog";
import { Form } from "@shared/form";
import { graphql } from "@shared/generated";
import type { CommentFragment } from "@shared/generated/graphql";
import { t } from "@shared/i18n";
import { notify } from "@shared/notice";
import { useSignInPath } from "@shared/SignedIn";
import { useViewer } from "@shared/shell";
import { useState } from "react";
import { Link } from "react-router";
import { Report } from "./Report";

graphql(
  `fragment Comment on Comment { id content createdAt author { ...Person } replyTo { id author { ...Person } } }`,
);

const ADD_COMMENT = graphql(`
  mutation AddComment($input: AddCommentInput!, $key: String) {
    result: addComment(input: $input, idempotencyKey: $key) { userErrors { ...Refusal } }
  }
`);
const DELETE_COMMENT = graphql(`
  mutation DeleteComment($id: ID!) { result: deleteComment(id: $id) { userErrors { ...Refusal } } }
`);

/** The key changes with the text, so that sending again after a lost answer adds no second comment. */
function useComment(blogId: string, replyToId?: string) {
  const [draft, setDraft] = useState({ content: "", key: newKey() });
  return {
    input: {
      value: draft.content,
      onChange: (event: { target: { value: string } }) => setDraft({ content: event.target.value, key: newKey() }),
      required: true,
      withAsterisk: false,
    },
    async send(): Promise<void> {
      await change(ADD_COMMENT, { input: { blogId, replyToId, content: draft.content }, key: draft.key });
      setDraft({ content: "", key: newKey() });
      notify(t("Your comment has been added."));
    },
  };
}

export function NewComment({ blogId }: { blogId: string }) {
  const { input, send } = useComment(blogId);
  const signInPath = useSignInPath();
  if (!useViewer()) {
    return (
      <Button component={Link} to={signInPath} variant="default">
        {t("Sign in to comment")}
      </Button>
    );
  }
  return (
    <Form submit={t("Send")} onSubmit={send}>
      <Textarea {...input} aria-label={t("Your comment")} placeholder={t("Your comment")} />
    </Form>
  );
}

export function Comment({ comment, blog }: { comment: CommentFragment; blog: { id: string; author: { id: string } } }) {
  const me = useViewer()?.user.id;
  const { id, author, replyTo } = comment;
  const reply = useComment(blog.id, id);
  return (
    <Group component="article" className="card" wrap="nowrap" align="start" gap="sm">
      <Face person={author} size={32} />
      <Stack gap={2} flex={1} miw={0}>
        <Group gap="xs">
          <Text component={Link} to={`/people/${author.id}`} size="sm" fw={600}>
            {author.nickname}
          </Text>
          {replyTo && (
            <Text size="sm" c="dimmed">
              {t("to {{name}}", { name: replyTo.author.nickname })}
            </Text>
          )}
          <When at={comment.createdAt} />
        </Group>
        <p className="prose">{comment.content}</p>
        {me && (
          <Group gap={0} ml={-8}>
            <Dialog label={t("Reply")} submit={t("Send")} button={quiet} onSubmit={reply.send}>
              <Textarea {...reply.input} label={t("to {{name}}", { name: author.nickname })} data-autofocus />
            </Dialog>
            {(me === author.id || me === blog.author.id) && (
              <Dialog
                label={t("Delete")}
                button={quiet}
                isDangerous
                warning={t("The comment will be gone for good.")}
                onSubmit={() => change(DELETE_COMMENT, { id })}
              />
            )}
            {me !== author.id && <Report id={id} />}
          </Group>
        )}
      </Stack>
    </Group>
  );
}
