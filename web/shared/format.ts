import { Complaint } from "./errors";
import type { ShellQuery } from "./generated/graphql";
import { language, t } from "./i18n";

type Site = ShellQuery["site"];

let known: Site | undefined;
let clockError = 0;

export function setSite(latest: Site): void {
  if (latest.now !== known?.now) clockError = Date.parse(latest.now) - Date.now();
  known = latest;
}

/** Is for what is drawn inside Loaded, which waits for it. */
export function site(): Site {
  if (!known) throw new Error("The site has not been loaded.");
  return known;
}

/** The server's time, since a phone's clock may be minutes off. */
export const now = (): number => Date.now() + clockError;

const locale = (): string =>
  navigator.languages.find((tag) => tag.startsWith(language.get().slice(0, 2))) ?? language.get();

export const count = (value: number): string => value.toLocaleString(locale());

export const toMajor = (minor: number): number => minor / 10 ** site().currencyDigits;

export function money(minor: number): string {
  const { currency, currencyDigits } = site();
  const digits = Number.isInteger(toMajor(minor)) ? 0 : currencyDigits;
  return toMajor(minor).toLocaleString(locale(), {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

export const price = (minor: number): string => (minor === 0 ? t("Free") : money(minor));

/** Reads major units as people type them, such as 19.9, 19,90 or ¥1,299. */
export function parseMoney(typed: string): number {
  const digits = site().currencyDigits;
  let text = typed
    .normalize("NFKC")
    .replaceAll("。", ".")
    .replace(/^[\s\p{Sc}]+|[\s\p{Sc}元]+$/gu, ""); // One in the middle, as in 9元9, is refused.
  if (/^[1-9]\d{0,2}( \d{3})+([.,]\d*)?$/.test(text)) text = text.replaceAll(" ", "");
  if (digits < 3 && /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) text = text.replaceAll(",", "");
  const [, whole, fraction = ""] = /^(\d+)(?:[.,](\d*?)0*)?$/.exec(text) ?? [];
  const isTooFine = fraction.length > digits || (digits < 3 && /^\d{1,3}\.\d{3}$/.test(text));
  const minor = Number(`${whole}${fraction.padEnd(digits, "0")}`);
  if (whole && !isTooFine && minor < 2 ** 31) return minor;
  throw new Complaint(t("“{{typed}}” is not an amount such as {{example}}.", { typed, example: toMajor(1999) }));
}

export function distance(meters: number): string {
  const usesMiles = ["USD", "GBP"].includes(site().currency);
  const [unit, value] = usesMiles
    ? ["mile", Math.max(meters / 1609.344, 0.1)]
    : meters < 995
      ? ["meter", Math.round(meters / 10) * 10]
      : ["kilometer", meters / 1000];
  return value.toLocaleString(locale(), { style: "unit", unit, maximumFractionDigits: value < 10 ? 1 : 0 });
}

export const dateTime = (time: string): string =>
  new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short", timeZone: site().timeZone });

/** Takes a day of the API, such as 2030-01-31. */
export const shortDay = (day: string): string =>
  new Date(day).toLocaleDateString(locale(), { month: "short", day: "numeric", timeZone: "UTC" });

export function ago(time: string): string {
  const minutes = Math.floor((now() - Date.parse(time)) / 60_000);
  const relative = new Intl.RelativeTimeFormat(locale(), { style: "short" });
  if (minutes < 1) return t("Just now");
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  if (minutes < 7 * 24 * 60) return relative.format(-Math.floor(minutes / 24 / 60), "day");
  return new Date(time).toLocaleDateString(locale(), { dateStyle: "medium", timeZone: site().timeZone });
}

/** Names day 1, Monday, to 7. The first of January 2024 was a Monday. */
export const weekday = (day: number): string =>
  new Date(Date.UTC(2024, 0, day)).toLocaleDateString(locale(), { weekday: "short", timeZone: "UTC" });

export const clock = (minutes: number): string =>
  new Date(minutes * 60_000).toLocaleTimeString(locale(), { timeStyle: "short", timeZone: "UTC" });

/** Writes an instant as the site's clocks show it, in the form of a datetime-local input. */
export const toSiteTime = (instant: number): string =>
  new Date(instant).toLocaleString("sv", { timeZone: site().timeZone }).replace(" ", "T").slice(0, 16);

/** Undoes toSiteTime. The second round is for a day on which the clocks change. */
export function fromSiteTime(typed: string): string {
  const wanted = Date.parse(`${typed}Z`);
  let instant = wanted;
  for (let round = 0; round < 2; round++) instant += wanted - Date.parse(`${toSiteTime(instant)}Z`);
  return new Date(instant).toISOString();
}

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);

export const today = (): string => toSiteTime(now()).slice(0, 10);
