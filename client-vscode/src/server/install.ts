/** Installing the wheel that the extension carries into the extension's own storage. */

import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";

import { lock } from "proper-lockfile";
import * as vscode from "vscode";

import { tr } from "../language.ts";
import { Refusal } from "../protocol.ts";
import { configured, installed, type Program, run } from "./program.ts";

const WINDOWS = process.platform === "win32";
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_SUITABLE = "import sys, ensurepip, sqlite3, ssl, venv; assert sys.version_info >= (3, 11), sys.version";

/** The carried server, installed or brought up to date first if it has to be. */
export async function carriedServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<Program> {
  const home = new Environment(context.globalStorageUri.fsPath);
  const wheel = await carriedWheel(context);
  if (!(await home.holds(wheel))) {
    await setUp(home, log, async (step, signal) => {
      if (await home.holds(wheel)) return;
      if (!(await home.has("pip"))) {
        step(tr("Preparing Python…"), 10);
        await run(await findPython(log), ["-m", "venv", "--clear", home.folder], signal);
      }
      step(tr("Downloading the packages that it needs…"), 25);
      log.info(await home.install(["--constraint", wheel.constraints, wheel.path], signal));
      step(tr("Finishing…"), 55);
      // To pip, a new build with the same version number is already installed.
      log.info(await home.install(["--force-reinstall", "--no-deps", wheel.path], signal));
      await home.finish(wheel);
    });
  }
  context.environmentVariableCollection.append("PATH", path.delimiter + home.launchers);
  return { command: home.python.command, args: [...home.python.args, "-m", "memark"] };
}

/** If `server` is the carried one, offer it the packages for search by meaning. True if it got them. */
export async function offerSemanticExtra(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  server: Program,
): Promise<boolean> {
  const home = new Environment(context.globalStorageUri.fsPath);
  if (server.command !== home.python.command) return false;
  const question = tr("Search by meaning needs more Python packages. Download them from your package index?");
  if (!(await vscode.window.showInformationMessage(question, { modal: true }, tr("Download")))) {
    throw new Refusal("cancelled", tr("Search by meaning stays off."));
  }
  const wheel = await carriedWheel(context);
  await setUp(home, log, async (step, signal) => {
    step(tr("Downloading the packages that it needs…"), 25);
    log.info(await home.install(["--constraint", wheel.constraints, `${wheel.path}[semantic]`], signal));
  });
  return true;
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

  install(args: string[], signal: AbortSignal): Promise<string> {
    return run(this.python, ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", ...args], signal);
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

type Work = (step: (message: string, percent: number) => void, signal: AbortSignal) => Promise<void>;

/** Change the environment, with progress and a way to cancel. Other windows wait for their turn. */
async function setUp(home: Environment, log: vscode.LogOutputChannel, work: Work): Promise<void> {
  const cancel = new AbortController();
  const options = { location: vscode.ProgressLocation.Notification, title: tr("Setting up Memark"), cancellable: true };
  try {
    await vscode.window.withProgress(options, async (progress, token) => {
      token.onCancellationRequested(() => cancel.abort());
      await fs.mkdir(home.storage, { recursive: true });
      const release = await lock(home.folder, {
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
    if (error instanceof Refusal) throw error;
    if (cancel.signal.aborted) throw new Refusal("cancelled", tr("Setting up Memark was cancelled."));
    const { message } = Refusal.from(error);
    log.error(message);
    throw new Refusal(
      "install-failed",
      tr("Memark could not be set up. It needs to reach your Python package index once. {cause}", {
        cause: message.slice(message.lastIndexOf("\n") + 1),
      }),
    );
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
      log.info(`Passing over ${command}: ${Refusal.from(error).message}`);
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
