import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { CLIENT } from "./support/machine.ts";

const read = (file: string) => fs.readFileSync(path.join(CLIENT, file), "utf8");
const catalogue = (file: string) => Object.entries(JSON.parse(read(file)) as Record<string, string>);
const found = (text: string, pattern: RegExp) =>
  [...new Set(Array.from(text.matchAll(pattern), (match) => match[1]))].sort();

test("each text of the manifest is there in both languages, and so are the pages that it names", () => {
  for (const file of ["package.nls.json", "package.nls.zh-cn.json"]) {
    const texts = catalogue(file);
    assert.deepEqual(texts.map(([key]) => key).sort(), found(read("package.json"), /"%(.+)%"/g));
    for (const [, page] of texts.filter(([key]) => key.endsWith(".page"))) assert.match(read(page), /^## /);
  }
});

test("each translation is in use, and fills in the same names as its English", () => {
  const source = fs.globSync("src/**/*.ts", { cwd: CLIENT }).map(read).join("");
  for (const [english, chinese] of catalogue("src/locale/zh.json")) {
    assert.ok(source.includes(JSON.stringify(english)), english);
    assert.deepEqual(found(chinese, /\{(\w+)\}/g), found(english, /\{(\w+)\}/g), english);
  }
});
