/** Finds and runs other programs. They never run through a shell or in the workspace folder. */

import { execFile } from "node:child_process";
import os from "node:os";
import path from "node:path";

import * as vscode from "vscode";

import { executableIn } from "./executable.ts";

export interface Program {
  command: string;
  args: string[];
}

const TIMEOUT_MS = 60_000;

/** Returns what a program prints. If it fails, the error's message is the end of its error output. */
export function run(program: Program, args: string[], signal = AbortSignal.timeout(TIMEOUT_MS)): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd: os.homedir(), signal, windowsHide: true, maxBuffer: 1 << 26 };
    execFile(program.command, [...program.args, ...args], options, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim().slice(-2000) || error.message));
      else resolve(stdout.trim());
    });
  });
}

/** Finds every program with this name on PATH, and in the folders that a desktop session's PATH often lacks. */
export async function installed(name: string): Promise<string[]> {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(os.homedir(), ".local", "bin")];
  if (process.platform === "darwin") folders.push("/opt/homebrew/bin", "/usr/local/bin");
  const found = await Promise.all(
    [...new Set(folders)]
      .filter((folder) => path.isAbsolute(folder) && (vscode.workspace.isTrusted || !inWorkspace(folder)))
      .map((folder) => executableIn(folder, name)),
  );
  return found.filter((file) => file !== null);
}

/** Resolves a setting that holds a program's name, or a path that may be relative to `~` or the workspace. */
export async function configured(setting: "path" | "python"): Promise<string | undefined> {
  // package.json declares that no workspace can set `python`, and that only a trusted workspace can set `path`.
  const value = vscode.workspace.getConfiguration("memark").get(setting, "").trim();
  if (!value) return undefined;
  const expanded = value.replace(/^~(?=[\\/])/, () => os.homedir());
  if (path.isAbsolute(expanded)) return expanded;
  if (!/[\\/]/.test(expanded))
    return (await installed(expanded))[0] ?? path.join(os.homedir(), ".local", "bin", expanded);
  const folder = projectFolder();
  if (!folder || !vscode.workspace.isTrusted) return undefined;
  return path.resolve(folder.uri.fsPath, expanded.replace(/^\$\{workspaceFolder\}/, "."));
}

/** The folder whose project this window works in. */
export function projectFolder(): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.workspaceFolders?.find((folder) => folder.uri.scheme === "file");
}

function inWorkspace(folder: string): boolean {
  return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder)) !== undefined;
}
