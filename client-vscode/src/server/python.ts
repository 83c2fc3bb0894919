/** Finds a Python with which the bundled server can be installed. */

import { existsSync } from "node:fs";
import path from "node:path";

import type * as vscode from "vscode";

import { MemarkError } from "../../shared/protocol.ts";
import { t } from "../language.ts";
import { configured, installed, type Program, run } from "./program.ts";

const NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_SUITABLE = "import sys, ensurepip, sqlite3, ssl, venv; assert sys.version_info >= (3, 11), sys.version";

export interface Python {
  program: Program;
  /** Whether the files that it creates in the extension's storage end up somewhere else. */
  isRedirected: boolean;
}

/**
 * Prefers a Python that can write to `storage`. The Microsoft Store's Python cannot, because Windows redirects the
 * files that it creates under AppData to a private folder.
 */
export async function findPython(storage: string, log: vscode.LogOutputChannel): Promise<Python> {
  const chosen = await configured("python");
  let fallback: Python | undefined;
  for (const command of chosen ? [chosen] : (await Promise.all(NAMES.map(installed))).flat()) {
    const program = isolated(command);
    try {
      await run(program, ["-c", IS_SUITABLE]);
      if (await canWriteTo(storage, program)) return { program, isRedirected: false };
      log.info(`${command} cannot write to the extension's storage`);
      fallback ??= { program, isRedirected: true };
    } catch (error) {
      log.info(`Skipping ${command}: ${MemarkError.from(error).message}`);
    }
  }
  if (fallback) return fallback;
  throw new MemarkError(
    "no-python",
    t(
      "Memark needs Python 3.11 or newer (on Debian and Ubuntu, with python3-venv). Install Python and try again, or put its path in the memark.python setting.",
    ),
  );
}

/** Makes Python ignore the working folder and PYTHONPATH, so that it never imports a project's files. */
export function isolated(command: string): Program {
  return { command, args: ["-I"] };
}

async function canWriteTo(folder: string, python: Program): Promise<boolean> {
  const probe = path.join(folder, "probe");
  await run(python, ["-c", "import os, sys; os.makedirs(sys.argv[1], exist_ok=True)", probe]);
  const isVisible = existsSync(probe);
  await run(python, ["-c", "import os, sys; os.rmdir(sys.argv[1])", probe]);
  return isVisible;
}
