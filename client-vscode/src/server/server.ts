/** The language server: starting it, keeping it running, and calling its operations. */

import os from "node:os";

import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  ResponseError,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

import { tr, withoutLinks } from "../language.ts";
import { type Call, type Change, Refusal } from "../protocol.ts";
import { applyAndSave } from "./edits.ts";
import { findServer } from "./find.ts";
import { offerSemanticExtra } from "./install.ts";
import { configured, type Program, projectFolder } from "./program.ts";

const EVERYTHING: Change[] = ["library", "sessions", "settings", "sync", "errors"];
const MOST_CRASHES = 4;
const CRASH_WINDOW_MS = 3 * 60_000;
/** The server makes a last push as it ends, and VS Code gives an extension five seconds. */
const STOP_MS = 4500;

export class Server {
  private readonly changes = new vscode.EventEmitter<Change[]>();
  /** Also fired, with every kind, when the server has started or has failed to. */
  readonly onDidChange = this.changes.event;

  private readonly starts = new vscode.EventEmitter<void>();
  readonly onWillStart = this.starts.event;

  private client: LanguageClient | undefined;
  private chosen: Program | undefined;
  private failure: Refusal | undefined;
  private startedWith = "";
  private started = Promise.resolve();
  private restartIsQueued = false;
  private crashes: number[] = [];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Run an operation, once the server is up. Throws a `Refusal`. */
  readonly call: Call = async (name, request) => {
    await this.settled();
    const { client, failure } = this;
    if (failure || !client) throw new Refusal("no-server", failure?.message ?? "");
    try {
      const params = { command: `memark.${name}`, arguments: [request] };
      return (await client.sendRequest(ExecuteCommandRequest.type, params)) as never;
    } catch (error) {
      const data = error instanceof ResponseError ? (error.data as { code?: string } | undefined) : undefined;
      if (name === "semantic.enable" && data?.code === "no-semantic-extra" && this.chosen) {
        if (await offerSemanticExtra(this.context, this.log, this.chosen)) {
          await this.restart();
          return this.call(name, request);
        }
      }
      throw new Refusal(data?.code ?? (client.isRunning() ? "unexpected" : "no-server"), Refusal.from(error).message);
    }
  };

  /** How to run `memark`, or undefined if there is no way. */
  async program(): Promise<Program | undefined> {
    await this.settled();
    return this.chosen;
  }

  /** Start afresh. Requests made while a start is under way become one more start. */
  restart(): Promise<void> {
    if (!this.restartIsQueued) {
      this.restartIsQueued = true;
      this.started = this.started.then(async () => {
        this.restartIsQueued = false;
        this.starts.fire();
        await this.stop();
        await this.start().catch((error: unknown) => this.fail(error));
        this.changes.fire(EVERYTHING);
      });
    }
    return this.started;
  }

  /** Restart if the settings, the trust or the folders now call for another program or project. */
  async reconsider(): Promise<void> {
    if ((await circumstances()) !== this.startedWith) await this.restart();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose(STOP_MS).catch((error: unknown) => this.log.warn(Refusal.from(error).message));
  }

  private async settled(): Promise<void> {
    for (let awaited; awaited !== this.started;) await (awaited = this.started);
  }

  private async start(): Promise<void> {
    this.failure = this.chosen = undefined;
    this.startedWith = await circumstances();
    const { command, args } = (this.chosen = await findServer(this.context, this.log));
    const program = { command, args: [...args, "lsp"], options: { cwd: os.homedir() } };
    const client = new QuietClient(
      "memark",
      "Memark",
      program,
      this.options(() => this.closed(client)),
    );
    client.onNotification("memark/changed", (params: { changes: Change[] }) => this.changes.fire(params.changes));
    await client.start().catch((error: unknown) => this.log.error(Refusal.from(error).message));
    if (!client.isRunning()) throw new Refusal("crashed", tr("Memark's server did not start. The log says why."));
    this.client = client;
  }

  private options(onClose: () => void): LanguageClientOptions {
    return {
      // By name, since VS Code gives agents' instruction files languages of their own.
      documentSelector: [
        { scheme: "file", language: "markdown" },
        { scheme: "file", pattern: "**/{*.md,*.mdc,*.mdx,.cursorrules}" },
      ],
      workspaceFolder: projectFolder(),
      initializationOptions: { notifyChanges: true, reloadsFiles: true, project: projectFolder() !== undefined },
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          onClose();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: { workspace: { handleApplyEdit: applyAndSave } },
    };
  }

  private closed(client: LanguageClient): void {
    if (client !== this.client) return;
    const now = Date.now();
    this.crashes = [...this.crashes.filter((at) => now - at < CRASH_WINDOW_MS), now];
    if (this.crashes.length <= MOST_CRASHES) return void this.restart();
    this.fail(new Refusal("crashed", tr("Memark's server keeps stopping. The log says why.")));
    this.changes.fire(EVERYTHING);
  }

  private fail(error: unknown): void {
    const { code, message } = Refusal.from(error);
    this.crashes = [];
    this.failure = new Refusal(
      code,
      code === "unexpected" ? tr("Memark could not start: {message}", { message }) : message,
    );
    this.log.error(this.failure.message);
    if (code !== "cancelled") void this.offerWaysOut(this.failure);
  }

  private async offerWaysOut({ code, message }: Refusal): Promise<void> {
    const ways = new Map<string, () => unknown>();
    if (code === "no-python") {
      ways.set(tr("Get Python"), () => vscode.env.openExternal(vscode.Uri.parse("https://www.python.org/downloads/")));
    }
    if (code === "no-python" || code === "bad-path") {
      const filter = `@ext:${this.context.extension.id}`;
      ways.set(tr("Open Settings"), () => vscode.commands.executeCommand("workbench.action.openSettings", filter));
    } else {
      ways.set(tr("Show Log"), () => this.log.show());
    }
    ways.set(tr("Try Again"), () => this.restart());
    const answer = await vscode.window.showErrorMessage(withoutLinks(message), ...ways.keys());
    await ways.get(answer ?? "")?.();
  }
}

/** It only logs its errors. `Server` tells the person, once and in their language. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

async function circumstances(): Promise<string> {
  return JSON.stringify([await configured("path"), await configured("python"), projectFolder()?.uri.fsPath]);
}
