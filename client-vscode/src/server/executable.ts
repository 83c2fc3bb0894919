/** Checks whether a folder on PATH contains a program. */

import fs from "node:fs/promises";
import path from "node:path";

import which from "which";

/**
 * Returns the path of the program `name` in `folder`, or null.
 *
 * A program from the Microsoft Store is an app execution alias in the folder WindowsApps. An alias can be listed and
 * run, but `stat` fails on it, so `which` does not find it.
 */
export async function executableIn(folder: string, name: string, platform = process.platform): Promise<string | null> {
  const found = await which(path.join(folder, name), { nothrow: true });
  if (found || platform !== "win32" || path.basename(folder).toLowerCase() !== "windowsapps") return found;
  const files = await fs.readdir(folder).catch(() => []);
  const alias = files.find((file) => [name, `${name}.exe`].includes(file.toLowerCase()));
  return alias ? path.join(folder, alias) : null;
}
