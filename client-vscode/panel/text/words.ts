/** The panel's words, numbers and dates in one language. */

import { zh } from "./zh.ts";

/** An English text. Only those with a translation are allowed, so a missing one does not compile. */
export type Template = keyof typeof zh;

type Names<T> = T extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type Values<T> = [Names<T>] extends [never] ? [] : [values: Record<Names<T>, string | number>];

/** Fills in `{names}`. A template of the form `one|many` is chosen by its `{count}`. */
export type Translate = <T extends Template>(template: T, ...values: Values<T>) => string;

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const WEEK = 7 * 86_400;

export class Words {
  readonly t: Translate;
  readonly language: string;
  readonly #numbers: Intl.NumberFormat;
  readonly #days: Intl.DateTimeFormat;
  readonly #relative: Intl.RelativeTimeFormat;

  constructor(locale: "en" | "zh") {
    this.language = locale === "zh" ? "zh-CN" : "en";
    this.#numbers = new Intl.NumberFormat(this.language);
    this.#days = new Intl.DateTimeFormat(this.language, { dateStyle: "medium" });
    this.#relative = new Intl.RelativeTimeFormat(this.language, { numeric: "auto" });
    this.t = (template, ...given) => {
      const values: Record<string, string | number> = given[0] ?? {};
      const [one = "", many = one] = (locale === "zh" ? zh[template] : template).split("|");
      return (values.count === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name: string) => {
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

  day(stamp: string): string {
    return this.#days.format(new Date(stamp));
  }

  moment(stamp: string): string {
    return new Date(stamp).toLocaleString(this.language, { dateStyle: "medium", timeStyle: "short" });
  }

  /** "3 hours ago" within a week, and the day after that. */
  ago(stamp: string): string {
    const seconds = (Date.now() - Date.parse(stamp)) / 1000;
    if (Math.abs(seconds) >= WEEK) return this.day(stamp);
    const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
    return unit ? this.#relative.format(-Math.trunc(seconds / unit[1]), unit[0]) : this.t("just now");
  }

  bytes(count: number): string {
    return count < 1e6
      ? `${this.number(Math.ceil(count / 1e3))} kB`
      : `${this.number(Math.round(count / 1e5) / 10)} MB`;
  }
}
