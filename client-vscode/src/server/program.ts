/** Running other programs, never through a shell and never from the workspace. */

import { execFile } from "node:child_process";
import os from "node:os";
import path from "node:path";

import * as vscode from "vscode";
import which from "which";

export interface Program {
  command: string;
  args: string[];
}

const PROBE_MS = 60_000;

/** What a program prints. A failure's message is the end of its error output. */
export function run(program: Program, args: string[], signal = AbortSignal.timeout(PROBE_MS)): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd: os.homedir(), signal, windowsHide: true, maxBuffer: 1 << 26 };
    execFile(program.command, [...program.args, ...args], options, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim().slice(-2000) || error.message));
      else resolve(stdout.trim());
    });
  });
}

/** Every program of this name on PATH, and in the folders that a desktop's PATH often lacks. */
export async function installed(name: string): Promise<string[]> {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(os.homedir(), ".local", "bin")];
  if (process.platform === "darwin") folders.push("/opt/homebrew/bin", "/usr/local/bin");
  const found = await Promise.all(
    [...new Set(folders)]
      .filter((folder) => path.isAbsolute(folder) && (vscode.workspace.isTrusted || !inWorkspace(folder)))
      .map((folder) => which(path.join(folder, name), { nothrow: true })),
  );
  return found.filter((each) => each !== null);
}

/** The program that a setting names: by its name, or by a path that may start at `~` or the workspace. */
export async function configured(setting: "path" | "python"): Promise<string | undefined> {
  // By the manifest, VS Code takes `python` from no workspace, and `path` only from a trusted one.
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
