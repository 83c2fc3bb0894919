/** Installing the wheel that the extension carries into the extension's own storage. */

import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";

import { lock } from "proper-lockfile";
import * as vscode from "vscode";

import { tr } from "../language.ts";
import { failureOf, Refusal } from "../refusal.ts";
import { configured, installed, type Program, run } from "./program.ts";

const WINDOWS = process.platform === "win32";
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_SUITABLE = "import sys, ensurepip, sqlite3, ssl, venv; assert sys.version_info >= (3, 11), sys.version";

/** The carried server, installed or brought up to date first if it has to be. */
export async function carriedServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<Program> {
  const home = new Environment(context.globalStorageUri.fsPath);
  const wheel = await carriedWheel(context);
  if (!(await home.holds(wheel))) {
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: tr("Setting up Memark"), cancellable: true },
      (progress, token) => install(home, wheel, progress, token, log),
    );
  }
  context.environmentVariableCollection.append("PATH", path.delimiter + home.launchers);
  return { command: home.python.command, args: [...home.python.args, "-m", "memark"] };
}

interface Wheel {
  path: string;
  constraints: string;
  digest: string;
}

/** A virtual environment. Its path never changes, since agents' hooks are given it. */
class Environment {
  readonly folder: string;
  readonly launchers: string;
  readonly python: Program;
  private readonly programs: string;
  private readonly receipt: string;

  constructor(readonly storage: string) {
    this.folder = path.join(storage, "server");
    this.launchers = path.join(storage, "bin");
    this.programs = path.join(this.folder, WINDOWS ? "Scripts" : "bin");
    this.python = isolated(path.join(this.programs, WINDOWS ? "python.exe" : "python"));
    this.receipt = path.join(this.folder, "wheel.sha256");
  }

  /** It stops working when the Python that it was made from is upgraded or removed. */
  async holds(wheel: Wheel): Promise<boolean> {
    const digest = await fs.readFile(this.receipt, "utf8").catch(() => "");
    return digest === wheel.digest && this.has("memark");
  }

  has(module: string): Promise<boolean> {
    return run(this.python, ["-c", `import ${module}`]).then(
      () => true,
      () => false,
    );
  }

  async finish(wheel: Wheel): Promise<void> {
    const launcher = WINDOWS ? "memark.exe" : "memark";
    await fs.mkdir(this.launchers, { recursive: true });
    await fs.copyFile(path.join(this.programs, launcher), path.join(this.launchers, launcher));
    await fs.writeFile(this.receipt, wheel.digest);
  }
}

async function carriedWheel(context: vscode.ExtensionContext): Promise<Wheel> {
  const folder = context.asAbsolutePath("dist/server");
  const name = (await fs.readdir(folder).catch(() => [])).find((each) => each.endsWith(".whl"));
  if (!name) {
    throw new Refusal("bad-path", tr("This build of the extension carries no server. Set memark.path to one."));
  }
  const file = path.join(folder, name);
  const digest = createHash("sha256").update(await fs.readFile(file));
  return { path: file, constraints: path.join(folder, "constraints.txt"), digest: digest.digest("hex") };
}

async function install(
  home: Environment,
  wheel: Wheel,
  progress: vscode.Progress<{ message: string; increment?: number }>,
  token: vscode.CancellationToken,
  log: vscode.LogOutputChannel,
): Promise<void> {
  const cancel = new AbortController();
  token.onCancellationRequested(() => cancel.abort());
  const pip = (...args: string[]) =>
    run(home.python, ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", ...args], cancel.signal);

  await fs.mkdir(home.storage, { recursive: true });
  // Windows that open together all come here. One installs, and the others wait for it.
  const release = await lock(home.folder, {
    realpath: false,
    stale: 30_000,
    retries: { retries: 900, factor: 1, minTimeout: 1000 },
    onCompromised: (error) => log.warn(error.message),
  });
  try {
    if (await home.holds(wheel)) return;
    if (!(await home.has("pip"))) {
      progress.report({ message: tr("Preparing Python…"), increment: 10 });
      await run(await findPython(log), ["-m", "venv", "--clear", home.folder], cancel.signal);
    }
    progress.report({ message: tr("Downloading the packages that it needs…"), increment: 25 });
    log.info(await pip("--constraint", wheel.constraints, wheel.path));
    progress.report({ message: tr("Finishing…"), increment: 55 });
    // To pip, a new build with the same version number is already installed.
    log.info(await pip("--force-reinstall", "--no-deps", wheel.path));
    await home.finish(wheel);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (cancel.signal.aborted) throw new Refusal("cancelled", tr("Setting up Memark was cancelled."));
    const { message } = failureOf(error);
    log.error(message);
    throw new Refusal(
      "install-failed",
      tr("Memark could not be set up. It needs to reach your Python package index once. {cause}", {
        cause: message.slice(message.lastIndexOf("\n") + 1),
      }),
    );
  } finally {
    await release().catch(() => undefined);
  }
}

async function findPython(log: vscode.LogOutputChannel): Promise<Program> {
  const chosen = await configured("python");
  for (const command of chosen ? [chosen] : (await Promise.all(PYTHONS.map(installed))).flat()) {
    try {
      await run(isolated(command), ["-c", IS_SUITABLE]);
      log.info(`Installing with ${command}`);
      return isolated(command);
    } catch (error) {
      log.info(`Passing over ${command}: ${failureOf(error).message}`);
    }
  }
  throw new Refusal(
    "no-python",
    tr(
      "Memark needs Python 3.11 or newer (on Debian and Ubuntu, with python3-venv). Install it and try again, or name one in the setting memark.python.",
    ),
  );
}

/** A Python that ignores the working folder and PYTHONPATH, so that no project's files are imported. */
function isolated(command: string): Program {
  return { command, args: ["-I"] };
}
