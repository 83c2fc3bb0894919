/** Windows is simulated here. Like an app execution alias, a dangling link can be listed, but `stat` fails on it. */

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";

import { executableIn } from "../src/server/executable.ts";

test("the Microsoft Store's alias for Python is found on Windows, but not from WSL", async (context) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "memark-"));
  context.after(() => fs.rmSync(root, { recursive: true }));
  const folder = path.join(root, "WindowsApps");
  const alias = path.join(folder, "python3.exe");
  fs.mkdirSync(folder);
  fs.symlinkSync("nowhere", alias);

  assert.equal(await executableIn(folder, "python3", "win32"), alias);
  assert.equal(await executableIn(folder, "python3.exe", "win32"), alias);
  assert.equal(await executableIn(folder, "memark", "win32"), null);
  assert.equal(await executableIn(folder, "python3", "linux"), null);
});
