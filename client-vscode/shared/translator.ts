/** Translates texts, and formats numbers and dates, for both the extension and the panel. */

import zh from "./zh.json" with { type: "json" };

export type Locale = "en" | "zh";

/** An English text. It must have a translation in zh.json, so a missing translation is a compile error. */
export type Template = keyof typeof zh;

type Names<T> = T extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type Values<T> = [Names<T>] extends [never] ? [] : [values: Record<Names<T>, string | number>];

/** Translates a template and fills in its `{names}`. In `singular|plural`, the value of `{count}` picks the form. */
export type Translate = <T extends Template>(template: T, ...values: Values<T>) => string;

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const WEEK = 7 * 86_400;

export class Translator {
  readonly t: Translate;
  readonly locale: Locale;
  /** The BCP 47 language tag. */
  readonly language: string;
  readonly #numbers: Intl.NumberFormat;
  readonly #days: Intl.DateTimeFormat;
  readonly #relative: Intl.RelativeTimeFormat;

  constructor(locale: Locale) {
    this.locale = locale;
    this.language = locale === "zh" ? "zh-CN" : "en";
    this.#numbers = new Intl.NumberFormat(this.language);
    this.#days = new Intl.DateTimeFormat(this.language, { dateStyle: "medium" });
    this.#relative = new Intl.RelativeTimeFormat(this.language, { numeric: "auto" });
    this.t = (template, ...given) => {
      const values: Record<string, string | number> = given[0] ?? {};
      const [singular = "", plural = singular] = (locale === "zh" ? zh[template] : template).split("|");
      return (values.count === 1 ? singular : plural).replace(/\{(\w+)\}/g, (_, name: string) => {
        const value = values[name] ?? "";
        return typeof value === "number" ? this.number(value) : value;
      });
    };
  }

  number(value: number): string {
    return this.#numbers.format(value);
  }

  percent(share: number): string {
    return `${this.number(Math.round(share * 100))}%`;
  }

  day(timestamp: string): string {
    return this.#days.format(new Date(timestamp));
  }

  dateTime(timestamp: string): string {
    return new Date(timestamp).toLocaleString(this.language, { dateStyle: "medium", timeStyle: "short" });
  }

  /** Gives a relative time such as "3 hours ago" within a week, and the date for anything older. */
  ago(timestamp: string): string {
    const seconds = (Date.now() - Date.parse(timestamp)) / 1000;
    if (Math.abs(seconds) >= WEEK) return this.day(timestamp);
    const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
    return unit ? this.#relative.format(-Math.trunc(seconds / unit[1]), unit[0]) : this.t("just now");
  }

  bytes(count: number): string {
    return count < 1e6
      ? `${this.number(Math.ceil(count / 1e3))} kB`
      : `${this.number(Math.round(count / 1e5) / 10)} MB`;
  }
}
