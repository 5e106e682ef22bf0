import { CombinedGraphQLErrors } from "@apollo/client";
import type { UserErrorCode } from "./generated/graphql";
import { language, type Text, t } from "./i18n";

export interface UserError {
  code: UserErrorCode;
  message: string;
  field?: string[] | null;
}

/** The server's no to a mutation. */
export class Refusal extends Error {
  readonly code: UserErrorCode;
  readonly field?: string;

  constructor({ code, message, field }: UserError) {
    super(message);
    this.code = code;
    this.field = field?.at(-1);
  }
}

export class Unreachable extends Error {}

/** Something that the page itself has found wrong. Its message is for the person. */
export class Complaint extends Error {}

const byCode: Record<string, Text> = {
  NOT_FOUND: "That was not found. It may have been removed.",
  WRONG_CODE: "The code is wrong, or has expired.",
  LIMIT_REACHED: "You have reached the limit for this.",
  SALE_NOT_STARTED: "The sale has not begun.",
  SALE_ENDED: "This deal is over.",
  SOLD_OUT: "Sold out",
  ALREADY_ORDERED: "You have one of these already.",
  WRONG_STATUS: "That has changed meanwhile, so nothing was done.",
  BLOCKED: "You cannot follow this person.",
  SUSPENDED: "Your account is suspended.",
  UNAUTHENTICATED: "Please sign in first.",
  FORBIDDEN: "You are not allowed to do this.",
  RATE_LIMITED: "That was too much at once. Wait a little, and try again.",
  UNAVAILABLE: "The service is unavailable for now. Try again.",
};

/** The server writes English for developers. These are the causes that a person can meet, and do something about. */
const byCause: [RegExp, Text][] = [
  [/must not be blank|is required/, "{{field}} is missing."],
  [/has \d+ characters; the limit is (\d+)/, "{{field}} may have at most {{limit}} characters."],
  [/which is not allowed here/, "{{field}} has a word that is not allowed here."],
  [/valid number|country code|mobile number|codes are sent only|cannot receive texts/, "Check the phone number."],
  [/has an account already|your phone already/, "That phone has an account already."],
  [/JPEG|megapixels|is damaged|is larger than/, "Choose a JPEG, PNG or WebP picture of at most 10 MB."],
  [/upload it again/, "A photo has expired. Remove it, and add it again."],
  [/must be a full http/, "{{field}} must begin with http:// or https://."],
  [/must be in the future|must be later/, "{{field}} must be later."],
  [/changes nothing/, "You have changed nothing."],
  [/shop that has closed/, "This shop has closed."],
  [/less than the (\S+ \w+) that Stripe/, "The price must be at least {{limit}}."],
  [/is taken by another/, "{{field}} is taken."],
  [/an order is PAID or REFUND_DUE/, "First use your paid orders, or get their money back."],
  [/returns this payment itself/, "The payment provider is still returning this money."],
  [/not set up to send login codes/, "This site cannot send codes yet."],
  [/not set up to take payments/, "This site does not take payments yet."],
  [/your own order/, "This is your own order, so it is left to someone else."],
  [/you work at this shop/, "This concerns a shop where you work, so it is left to someone else."],
];

const fieldNames: Record<string, Text> = {
  title: "Title",
  subtitle: "Subtitle",
  content: "Text",
  name: "Name",
  nickname: "Nickname",
  bio: "About you",
  city: "City",
  note: "Note",
  reason: "Reason",
  phone: "Phone",
  website: "Website",
  address: "Address",
  area: "Area",
  tags: "Tags",
  openHours: "Opening hours",
  rules: "Rules",
  price: "Price",
  stock: "Stock",
  endsAt: "Ends",
  validUntil: "Use by",
};

function detailsOf(error: unknown): { code: string; message: string; field?: string } {
  if (error instanceof Refusal) return error;
  const first = CombinedGraphQLErrors.is(error) ? error.errors[0] : undefined;
  return { code: String(first?.extensions?.code), message: first?.message ?? "" };
}

export const messageOfCode = (code: string): string => t(byCode[code] ?? "Something went wrong. Try again.");

/** Says what went wrong in the person's language. A library's own words never reach the screen. */
export function messageOf(error: unknown): string {
  if (error instanceof Complaint) return error.message;
  if (error instanceof Unreachable) return t("The server does not answer. Check your connection.");
  const { code, message, field = "" } = detailsOf(error);
  const label = t(fieldNames[field] ?? "What you entered");
  for (const [cause, text] of byCause) {
    const found = cause.exec(message);
    if (found) return t(text, { field: label, limit: found[1] ?? "" });
  }
  if (code !== "INVALID" && code !== "BAD_USER_INPUT") return messageOfCode(code);
  return language.get() === "en"
    ? `${label} ${message.replace(/^\S+ /, "")}.`
    : t("{{field}} is not accepted.", { field: label });
}
