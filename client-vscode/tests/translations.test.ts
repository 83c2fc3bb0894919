import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Translator } from "../shared/translator.ts";
import { CLIENT } from "./support/machine.ts";

const read = (file: string) => fs.readFileSync(path.join(CLIENT, file), "utf8");
const catalogue = (file: string) => Object.entries(JSON.parse(read(file)) as Record<string, string>);
const found = (text: string, pattern: RegExp) =>
  [...new Set(Array.from(text.matchAll(pattern), (match) => match[1]))].sort();

const TRANSLATIONS = catalogue("shared/zh.json");

test("each text of the manifest exists in both languages, and so do the pages that it names", () => {
  for (const file of ["package.nls.json", "package.nls.zh-cn.json"]) {
    const texts = catalogue(file);
    assert.deepEqual(texts.map(([key]) => key).sort(), found(read("package.json"), /"%(.+)%"/g));
    for (const [, page] of texts.filter(([key]) => key.endsWith(".page"))) assert.match(read(page), /^## /);
  }
});

test("each translation has the placeholders of its English text", () => {
  for (const [english, chinese] of TRANSLATIONS) {
    assert.deepEqual(found(chinese, /\{(\w+)\}/g), found(english, /\{(\w+)\}/g), english);
  }
});

test("each translation is used", () => {
  const source = fs.globSync("{src,panel,shared}/**/*.{ts,tsx}", { cwd: CLIENT }).map(read).join();
  assert.deepEqual(
    TRANSLATIONS.filter(([english]) => !source.includes(JSON.stringify(english))),
    [],
  );
});

test("each English text that counts a noun has a singular and a plural form", () => {
  const countsNoun = ([english]: [string, string]) => /\{count\} (?:\w+ )?\w+s\b/.test(english);
  assert.deepEqual(
    TRANSLATIONS.filter(countsNoun).filter(([english]) => english.split("|").length !== 2),
    [],
  );
});

test("the count chooses the form, and a user's text is never read as a template", () => {
  const [english, chinese] = [new Translator("en").t, new Translator("zh").t];
  assert.equal(english("{count} memory|{count} memories", { count: 1 }), "1 memory");
  assert.equal(english("{count} memory|{count} memories", { count: 12_000 }), "12,000 memories");
  assert.equal(chinese("{count} memory|{count} memories", { count: 1 }), "1 条记忆");
  assert.equal(english("Link {name} to {other}?", { name: "{other}|$&", other: "b" }), "Link {other}|$& to b?");
});
