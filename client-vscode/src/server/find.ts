/** Which `memark` to run: the configured one, else an installed one, else the one that we carry. */

import atLeast from "semver/functions/gte.js";
import type * as vscode from "vscode";

import { tr } from "../language.ts";
import { Refusal } from "../protocol.ts";
import { carriedServer } from "./install.ts";
import { configured, installed, type Program, run } from "./program.ts";

export async function findServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<Program> {
  const { version } = context.extension.packageJSON as { version: string };
  const existing = await existingServer(context, version, log);
  if (existing) {
    context.environmentVariableCollection.clear();
    return { command: existing, args: [] };
  }
  const carried = await carriedServer(context, log);
  log.info(`Using ${carried.command}, which the extension installed`);
  return carried;
}

async function existingServer(
  context: vscode.ExtensionContext,
  version: string,
  log: vscode.LogOutputChannel,
): Promise<string | undefined> {
  const chosen = await configured("path");
  if (chosen) {
    const fault = await faultOf(chosen, version);
    if (fault) {
      const message = tr("The setting memark.path names {path}, which cannot be used: {fault}", {
        path: chosen,
        fault,
      });
      throw new Refusal("bad-path", message);
    }
    log.info(`Using ${chosen}, which memark.path names`);
    return chosen;
  }
  for (const command of await installed("memark")) {
    // Terminals get the carried one on their PATH, and a window opened from there inherits it.
    if (command.startsWith(context.globalStorageUri.fsPath)) continue;
    const fault = await faultOf(command, version);
    log.info(fault ? `Passing over ${command}: ${fault}` : `Using ${command}, which is installed`);
    if (!fault) return command;
  }
  return undefined;
}

async function faultOf(command: string, needed: string): Promise<string | undefined> {
  try {
    const found = /^memark (\d+\.\d+\.\d+)/.exec(await run({ command, args: [] }, ["--version"]))?.[1];
    if (!found) return tr("It is not Memark.");
    return atLeast(found, needed) ? undefined : tr("It is version {found}, and {needed} is needed.", { found, needed });
  } catch (error) {
    return Refusal.from(error).message;
  }
}
