import type { ReportReason, ShopRequestKind } from "./generated/graphql";
import type { Text } from "./i18n";

export const reasonNames: Record<ReportReason, Text> = {
  SPAM: "Spam",
  ABUSE: "Abuse",
  ILLEGAL: "Illegal",
  WRONG_INFORMATION: "Wrong information",
  OTHER: "Something else",
};

export const requestNames: Record<ShopRequestKind, Text> = { NEW_SHOP: "New shop", EDIT: "Correction", CLAIM: "Claim" };
