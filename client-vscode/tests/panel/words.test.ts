import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Words } from "../../panel/text/words.ts";
import { zh } from "../../panel/text/zh.ts";
import { CLIENT } from "../support/machine.ts";

const names = (text: string) => new Set(text.match(/\{\w+\}/g));

test("each translation has the placeholders of its English text", () => {
  for (const [english, chinese] of Object.entries(zh)) assert.deepEqual(names(chinese), names(english), english);
});

test("each translation is used", () => {
  const files = fs.globSync("panel/**/*.{ts,tsx}", { cwd: CLIENT }).filter((file) => !file.endsWith("zh.ts"));
  const source = files.map((file) => fs.readFileSync(path.join(CLIENT, file), "utf8")).join();
  assert.deepEqual(
    Object.keys(zh).filter((english) => !source.includes(`"${english}"`)),
    [],
  );
});

test("the count chooses the form, and a person's text is never read as a template", () => {
  const [english, chinese] = [new Words("en").t, new Words("zh").t];
  assert.equal(english("{count} memory|{count} memories", { count: 1 }), "1 memory");
  assert.equal(english("{count} memory|{count} memories", { count: 12_000 }), "12,000 memories");
  assert.equal(chinese("{count} memory|{count} memories", { count: 1 }), "1 条记忆");
  assert.equal(english("Treat {name} as {other}?", { name: "{other}|$&", other: "b" }), "Treat {other}|$& as b?");
});
