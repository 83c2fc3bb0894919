/** The extension's display language, which follows Memark's `language` setting as the server's messages do. */

import * as vscode from "vscode";

import { type Translate, Translator } from "../shared/translator.ts";

let current = new Translator("en");

export function useLanguage(setting: string): void {
  const locale = (setting === "auto" ? vscode.env.language : setting).toLowerCase().startsWith("zh") ? "zh" : "en";
  if (locale !== current.locale) current = new Translator(locale);
}

export function translator(): Translator {
  return current;
}

export const t: Translate = (template, ...values) => current.t(template, ...values);

/** Escapes text for a notification, where VS Code would turn `[text](command:…)` into a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Escapes text for a label, where VS Code would turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}
