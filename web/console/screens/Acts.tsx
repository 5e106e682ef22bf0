import { dateTime } from "@shared/format";
import { graphql } from "@shared/generated";
import type { AdminAction } from "@shared/generated/graphql";
import { type Text, t } from "@shared/i18n";
import { Heading, Loaded, useScreen } from "@shared/screen";
import { Link } from "react-router";
import { PagedSheet } from "../parts/Sheet";

const ACTS = graphql(`
  query Acts($after: String) {
    adminActs(first: 50, after: $after) {
      edges { cursor node { at action subjectId reason admin { id nickname } person { id nickname } } }
      pageInfo { ...More }
    }
  }
`);

const actionNames: Record<AdminAction, Text> = {
  BLOG_DELETED: "Removed a blog",
  COMMENT_DELETED: "Removed a comment",
  REPLY_DELETED: "Removed a shop's reply",
  VOUCHER_REMOVED: "Took a deal down",
  PROFILE_RESET: "Reset a profile",
  REPORT_UPHELD: "Upheld a report",
  REPORT_DISMISSED: "Dismissed a report",
  USER_SUSPENDED: "Suspended a person",
  SUSPENSION_LIFTED: "Lifted a suspension",
  ROLES_SET: "Set roles",
  TOKEN_ISSUED: "Got a token from the command line",
  PERSON_FOUND: "Looked up a phone",
  PHONE_VIEWED: "Saw a phone",
  PHONE_CHANGED: "Moved an account",
  SHOP_CREATED: "Added a shop",
  SHOP_UPDATED: "Changed a shop",
  SHOPS_MERGED: "Merged two shops",
  SHOPS_KEPT_APART: "Kept two shops apart",
  SHOP_REPLIED: "Replied for a shop",
  TYPE_CREATED: "Added a type",
  TYPE_UPDATED: "Changed a type",
  TYPE_DELETED: "Deleted a type",
  REQUEST_APPROVED: "Approved a request",
  REQUEST_REJECTED: "Rejected a request",
  STAFF_SET: "Appointed staff",
  STAFF_INVITED: "Invited staff",
  STAFF_REMOVED: "Removed staff",
  VOUCHER_CREATED: "Added a deal",
  VOUCHER_UPDATED: "Changed a deal",
  PAYMENT_CONFIRMED: "Confirmed a payment",
  REFUND_REQUESTED: "Started a refund",
  ORDER_REFUNDED: "Recorded a refund",
  ORDER_REDEEMED: "Redeemed an order",
  REDEMPTION_UNDONE: "Undid a redemption",
};

function What({ action, subjectId }: { action: AdminAction; subjectId: string }) {
  const name = t(actionNames[action]);
  if (/^(SHOP_[CU]|SHOPS_|STAFF_)/.test(action)) {
    return (
      <Link className="link" to={`/shops/${subjectId}/page`}>
        {name}
      </Link>
    );
  }
  return <span title={subjectId}>{name}</span>;
}

export default function Acts() {
  const screen = useScreen(ACTS, {});
  return (
    <>
      <Heading>{t("Record of acts")}</Heading>
      <Loaded screen={screen}>
        {({ adminActs }) => (
          <PagedSheet
            name={t("Record of acts")}
            screen={screen}
            of={adminActs}
            empty={t("Nothing here yet")}
            columns={[
              { title: t("Time"), kind: "line", cell: ({ at }) => dateTime(at) },
              { title: t("Who"), kind: "line", cell: ({ admin }) => admin.nickname },
              { title: t("What"), kind: "line", cell: (act) => <What {...act} /> },
              { title: t("Concerning"), kind: "line", cell: ({ person }) => person?.nickname },
              { title: t("Reason"), cell: ({ reason }) => reason },
            ]}
          />
        )}
      </Loaded>
    </>
  );
}
