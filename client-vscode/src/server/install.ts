/** Installs the server wheel that is bundled with the extension into a virtual environment. */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import { lock } from "proper-lockfile";
import * as vscode from "vscode";

import { MemarkError } from "../../shared/protocol.ts";
import { t } from "../language.ts";
import { type Program, run } from "./program.ts";
import { findPython, isolated } from "./python.ts";

const WINDOWS = process.platform === "win32";

/** Returns the bundled server, after installing or updating it if necessary. */
export async function bundledServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<Program> {
  let environment = new Environment(installFolder(context));
  const wheel = await bundledWheel(context);
  if (!(await environment.hasInstalled(wheel))) {
    await withInstallProgress(context, log, async (step, signal) => {
      // Another window may have done the installation while this one waited for the lock.
      environment = new Environment(installFolder(context));
      if (await environment.hasInstalled(wheel)) return;
      if (!(await environment.canImport("pip"))) {
        step(t("Preparing Python…"), 10);
        const { program, isRedirected } = await findPython(context.globalStorageUri.fsPath, log);
        if (isRedirected) environment = new Environment(folderOutsideAppData(context));
        log.info(`Installing with ${program.command} in ${environment.folder}`);
        await run(program, ["-m", "venv", "--clear", environment.folder], signal);
      }
      step(t("Downloading Python packages…"), 25);
      log.info(await environment.install(["--constraint", wheel.constraints, wheel.path], signal));
      step(t("Finishing…"), 55);
      // Without --force-reinstall, pip skips a new build that has the same version number.
      log.info(await environment.install(["--force-reinstall", "--no-deps", wheel.path], signal));
      await environment.finish(wheel);
    });
  }
  context.environmentVariableCollection.append("PATH", path.delimiter + environment.launchers);
  return { command: environment.python.command, args: [...environment.python.args, "-m", "memark"] };
}

/** If `server` is the bundled one, offers to install the packages for search by meaning. Returns whether it did. */
export async function offerSemanticExtra(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  server: Program,
): Promise<boolean> {
  const environment = new Environment(installFolder(context));
  if (server.command !== environment.python.command) return false;
  const question = t("Search by meaning needs additional Python packages. Download them from your package index?");
  if (!(await vscode.window.showInformationMessage(question, { modal: true }, t("Download")))) {
    throw new MemarkError("cancelled", t("Search by meaning was not turned on."));
  }
  const wheel = await bundledWheel(context);
  await withInstallProgress(context, log, async (step, signal) => {
    step(t("Downloading Python packages…"), 25);
    log.info(await environment.install(["--constraint", wheel.constraints, `${wheel.path}[semantic]`], signal));
  });
  return true;
}

/** Returns the folder that holds the installed server. It is the extension's storage, if Python can write there. */
export function installFolder(context: vscode.ExtensionContext): string {
  const outside = folderOutsideAppData(context);
  return existsSync(outside) ? outside : context.globalStorageUri.fsPath;
}

/** Each editor gets its own subfolder, because editors can have different versions of the extension. */
function folderOutsideAppData({ globalStorageUri }: vscode.ExtensionContext): string {
  const editor = createHash("sha256").update(globalStorageUri.fsPath).digest("hex").slice(0, 8);
  return path.join(os.homedir(), ".memark-server", editor);
}

interface Wheel {
  path: string;
  constraints: string;
  digest: string;
}

/** A virtual environment. Its path never changes, because agents' hook settings contain it. */
class Environment {
  readonly folder: string;
  readonly launchers: string;
  readonly python: Program;
  private readonly programs: string;
  private readonly digestFile: string;

  constructor(root: string) {
    this.folder = path.join(root, "server");
    this.launchers = path.join(root, "bin");
    this.programs = path.join(this.folder, WINDOWS ? "Scripts" : "bin");
    this.python = isolated(path.join(this.programs, WINDOWS ? "python.exe" : "python"));
    this.digestFile = path.join(this.folder, "wheel.sha256");
  }

  /** The import is checked too, because an environment breaks when its base Python is upgraded or removed. */
  async hasInstalled(wheel: Wheel): Promise<boolean> {
    const digest = await fs.readFile(this.digestFile, "utf8").catch(() => "");
    return digest === wheel.digest && this.canImport("memark");
  }

  canImport(module: string): Promise<boolean> {
    return run(this.python, ["-c", `import ${module}`]).then(
      () => true,
      () => false,
    );
  }

  install(args: string[], signal: AbortSignal): Promise<string> {
    return run(this.python, ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", ...args], signal);
  }

  async finish(wheel: Wheel): Promise<void> {
    const launcher = WINDOWS ? "memark.exe" : "memark";
    await fs.mkdir(this.launchers, { recursive: true });
    await fs.copyFile(path.join(this.programs, launcher), path.join(this.launchers, launcher));
    await fs.writeFile(this.digestFile, wheel.digest);
  }
}

async function bundledWheel(context: vscode.ExtensionContext): Promise<Wheel> {
  const folder = context.asAbsolutePath("dist/server");
  const name = (await fs.readdir(folder).catch(() => [])).find((file) => file.endsWith(".whl"));
  if (!name) {
    throw new MemarkError(
      "bad-path",
      t("This build of the extension does not include the server. Install Memark and set memark.path to the program."),
    );
  }
  const file = path.join(folder, name);
  const digest = createHash("sha256").update(await fs.readFile(file));
  return { path: file, constraints: path.join(folder, "constraints.txt"), digest: digest.digest("hex") };
}

type Work = (step: (message: string, percent: number) => void, signal: AbortSignal) => Promise<void>;

/** Runs `work` with a cancellable progress notification. A lock makes other windows wait. */
async function withInstallProgress(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  work: Work,
): Promise<void> {
  const cancel = new AbortController();
  const options = { location: vscode.ProgressLocation.Notification, title: t("Installing Memark"), cancellable: true };
  try {
    await vscode.window.withProgress(options, async (progress, token) => {
      token.onCancellationRequested(() => cancel.abort());
      const storage = context.globalStorageUri.fsPath;
      await fs.mkdir(storage, { recursive: true });
      const release = await lock(path.join(storage, "server"), {
        realpath: false,
        stale: 30_000,
        retries: { retries: 900, factor: 1, minTimeout: 1000 },
        onCompromised: (error) => log.warn(error.message),
      });
      try {
        await work((message, increment) => progress.report({ message, increment }), cancel.signal);
      } finally {
        await release().catch(() => undefined);
      }
    });
  } catch (error) {
    if (error instanceof MemarkError) throw error;
    if (cancel.signal.aborted) throw new MemarkError("cancelled", t("The installation of Memark was cancelled."));
    const { message } = MemarkError.from(error);
    log.error(message);
    throw new MemarkError(
      "install-failed",
      t("Memark could not be installed. The installation needs access to your Python package index. {cause}", {
        cause: message.slice(message.lastIndexOf("\n") + 1),
      }),
    );
  }
}
