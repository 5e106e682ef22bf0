import i18next from "i18next";
import { Store } from "./store";
import type { zh } from "./zh";

/** The English is the key, so a text with no translation does not compile. */
export type Text = keyof typeof zh;
export type Language = "en" | "zh-Hans";

const languageKey = "tandian:language";

const singulars = {
  "{{count}} reviews_one": "{{count}} review",
  "{{count}} shops_one": "{{count}} shop",
  "{{count}} comments_one": "{{count}} comment",
  "{{count}} stars_one": "{{count}} star",
  "{{count}} days in a row_one": "{{count}} day in a row",
  "{{count}} reports_one": "{{count}} report",
};

void i18next.init({
  resources: { en: { translation: singulars } },
  keySeparator: false,
  nsSeparator: false,
  fallbackLng: false,
  interpolation: { escapeValue: false }, // React escapes what it shows.
});

export const language = new Store<Language>("en");

export const t = (text: Text, values: Record<string, string | number> = {}): string => i18next.t(text, values);

async function apply(wanted: Language): Promise<void> {
  if (wanted === "zh-Hans") i18next.addResourceBundle(wanted, "translation", (await import("./zh")).zh);
  await i18next.changeLanguage(wanted);
  document.documentElement.lang = wanted;
  language.set(wanted);
}

export function chooseLanguage(wanted: Language): Promise<void> {
  localStorage.setItem(languageKey, wanted);
  return apply(wanted);
}

/** Takes the person's choice, or else the first of the browser's languages that we have. */
export function loadLanguage(): Promise<void> {
  const first = localStorage.getItem(languageKey) ?? navigator.languages.find((tag) => /^(en|zh)\b/.test(tag));
  return apply(first?.startsWith("zh") ? "zh-Hans" : "en");
}
