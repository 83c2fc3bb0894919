/** Finds the `memark` to run: the configured one, else an installed one, else the one bundled with the extension. */

import atLeast from "semver/functions/gte.js";
import type * as vscode from "vscode";

import { MemarkError } from "../../shared/protocol.ts";
import { t } from "../language.ts";
import { bundledServer, installFolder } from "./install.ts";
import { configured, installed, type Program, run } from "./program.ts";

export async function findServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<Program> {
  const { version } = context.extension.packageJSON as { version: string };
  const existing = await existingServer(context, version, log);
  if (existing) {
    context.environmentVariableCollection.clear();
    return { command: existing, args: [] };
  }
  const bundled = await bundledServer(context, log);
  log.info(`Using ${bundled.command}, which the extension installed`);
  return bundled;
}

async function existingServer(
  context: vscode.ExtensionContext,
  version: string,
  log: vscode.LogOutputChannel,
): Promise<string | undefined> {
  const chosen = await configured("path");
  if (chosen) {
    const reason = await whyUnusable(chosen, version);
    if (reason) {
      const message = t("Cannot use {path} from the memark.path setting. {reason}", {
        path: chosen,
        reason,
      });
      throw new MemarkError("bad-path", message);
    }
    log.info(`Using ${chosen} from the memark.path setting`);
    return chosen;
  }
  for (const command of await installed("memark")) {
    // The editor's terminals have the bundled server on their PATH, and a window opened from a terminal inherits it.
    if (command.startsWith(installFolder(context))) continue;
    const reason = await whyUnusable(command, version);
    log.info(reason ? `Skipping ${command}: ${reason}` : `Using ${command}, which is installed`);
    if (!reason) return command;
  }
  return undefined;
}

async function whyUnusable(command: string, needed: string): Promise<string | undefined> {
  try {
    const found = /^memark (\d+\.\d+\.\d+)/.exec(await run({ command, args: [] }, ["--version"]))?.[1];
    if (!found) return t("The program is not Memark.");
    return atLeast(found, needed)
      ? undefined
      : t("The program is Memark {found}, but the extension needs {needed} or newer.", { found, needed });
  } catch (error) {
    return MemarkError.from(error).message;
  }
}
