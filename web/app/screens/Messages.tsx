import { Avatar, Stack, Text } from "@mantine/core";
import { run } from "@shared/api";
import { Details, Face, statusNames, When } from "@shared/bits";
import { graphql } from "@shared/generated";
import type { MessageFragment, NotificationKind } from "@shared/generated/graphql";
import { t, type Text as Words } from "@shared/i18n";
import { Heading, List, Loaded, useScreen } from "@shared/screen";
import { useViewer } from "@shared/shell";
import { Bell } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { Link } from "react-router";
import { news } from "../parts/badge";

graphql(`
  fragment Message on Notification {
    id kind at isRead actorCount orderStatus excerpt reason
    actors { ...Person }
    blog { id title }
    comment { id content }
    order { id }
    voucher { id title }
    shopRequest { id status shop { id name } }
  }
`);
const MESSAGES = graphql(`
  query Messages($after: String) {
    viewer { id notifications(first: 30, after: $after) { edges { cursor node { ...Message } } pageInfo { ...More } } }
  }
`);
const MARK_READ = graphql(`
  mutation MarkRead($through: String) {
    result: markNotificationsRead(through: $through) { viewer { id unreadNotificationCount } userErrors { ...Refusal } }
  }
`);

const headlines: Record<NotificationKind, Words> = {
  LIKED: "{{who}} liked your blog",
  COMMENTED: "{{who}} commented on your blog",
  REPLIED: "{{who}} replied to you",
  FOLLOWED: "{{who}} followed you",
  ORDER_CHANGED: "Your order: {{status}}",
  SALE_OPENED: "A sale has opened",
  BACK_IN_STOCK: "A deal is back in stock",
  CONTENT_REMOVED: "A moderator removed something of yours",
  SUSPENDED: "Your account is suspended.",
  SHOP_REVIEWED: "{{who}} reviewed your shop",
  SHOP_REPLIED: "A shop answered your review",
  REQUEST_RESOLVED: "Your request: {{status}}",
  EXPORT_READY: "Your data is ready to download",
};

function headlineOf({ kind, actors, actorCount, orderStatus, shopRequest }: MessageFragment): string {
  const name = actors[0]?.nickname ?? "";
  const who = actorCount > 1 ? t("{{name}} and {{others}} more", { name, others: actorCount - 1 }) : name;
  const status = orderStatus ? statusNames[orderStatus] : shopRequest?.status === "APPROVED" ? "Approved" : "Rejected";
  return t(headlines[kind], { who, status: t(status) });
}

function pathOf({ kind, blog, order, voucher }: MessageFragment, me?: string): string | undefined {
  if (kind === "FOLLOWED") return `/people/${me}?tab=fans`;
  if (kind === "REQUEST_RESOLVED") return "/me/requests";
  if (kind === "EXPORT_READY") return "/me/account";
  if (order) return `/orders/${order.id}`;
  if (blog) return `/blogs/${blog.id}`;
  return voucher ? `/deals/${voucher.id}` : undefined;
}

function Message({ message, isNew }: { message: MessageFragment; isNew: boolean }) {
  const { actors, comment, blog, voucher, excerpt, shopRequest, reason } = message;
  const path = pathOf(message, useViewer()?.user.id);
  return (
    <article className="card item">
      {actors[0] ? (
        <Face person={actors[0]} size={40} />
      ) : (
        <Avatar size={40} aria-hidden>
          <Bell size={20} />
        </Avatar>
      )}
      <div className="text">
        <Text size="sm" fw={isNew ? 700 : 400}>
          {path ? (
            <Link to={path} className="whole">
              {headlineOf(message)}
            </Link>
          ) : (
            headlineOf(message)
          )}
        </Text>
        <Details parts={[comment?.content ?? blog?.title ?? voucher?.title ?? excerpt ?? shopRequest?.shop?.name]} />
        {reason && <Text size="sm">{t("Reason: {{reason}}", { reason })}</Text>}
        <When at={message.at} />
      </div>
      {isNew && <span className="dot" role="img" aria-label={t("New")} />}
    </article>
  );
}

export default function Messages() {
  const screen = useScreen(MESSAGES, {});
  const edges = screen.data?.viewer?.notifications.edges ?? [];
  // What was new on this visit stays marked until the person leaves.
  const fresh = useRef(new Set<string>()).current;
  for (const { node } of edges) if (!node.isRead) fresh.add(node.id);

  const through = edges[0] && !edges[0].node.isRead ? edges[0].cursor : undefined;
  useEffect(() => {
    if (through) run(MARK_READ, { through }).catch(() => {}); // They stay unread, and the next visit marks them.
  }, [through]);
  const onNews = useEffectEvent(() => screen.retry());
  useEffect(() => {
    const listening = news.subscribe((count) => count > 0 && onNews());
    return () => listening.unsubscribe();
  }, []);

  return (
    <Stack className="reading" gap="sm">
      <Heading>{t("Messages")}</Heading>
      <Loaded screen={screen}>
        {({ viewer }) => (
          <List
            screen={screen}
            of={viewer?.notifications}
            empty={t("Likes, comments and news of your orders will appear here.")}
          >
            {({ node }) => <Message key={node.id} message={node} isNew={fresh.has(node.id)} />}
          </List>
        )}
      </Loaded>
    </Stack>
  );
}
