/** The extension's own words. They follow Memark's `language` setting, as the server's do. */

import * as vscode from "vscode";

import zh from "./locale/zh.json" with { type: "json" };
import type { Context } from "./protocol.ts";

let setting = "auto";

export function useLanguage(value: string): void {
  setting = value;
}

export function locale(): Context["locale"] {
  return (setting === "auto" ? vscode.env.language : setting).toLowerCase().startsWith("zh") ? "zh" : "en";
}

/** Translate an English template and fill in its `{names}`. One without Chinese does not compile. */
export function tr(template: keyof typeof zh, values: Record<string, string | number> = {}): string {
  const text = locale() === "zh" ? zh[template] : template;
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => values[name]?.toLocaleString(locale()) ?? whole);
}

/** Text for a notification, where VS Code would turn `[words](command:…)` into a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Text for a label, where VS Code would turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}
