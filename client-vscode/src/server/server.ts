/** Starts the language server, keeps it running, and calls its operations. */

import os from "node:os";

import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  ResponseError,
  RevealOutputChannelOn,
  ShowMessageRequest,
} from "vscode-languageclient/node";

import { type Call, type Change, MemarkError } from "../../shared/protocol.ts";
import { t, withoutLinks } from "../language.ts";
import { applyAndSave } from "./edits.ts";
import { findServer } from "./find.ts";
import { offerSemanticExtra } from "./install.ts";
import { configured, type Program, projectFolder } from "./program.ts";
import { askUser } from "./questions.ts";

const ALL_CHANGES: Change[] = ["library", "sessions", "settings", "sync", "errors"];
const MAX_CRASHES = 4;
const CRASH_WINDOW_MS = 3 * 60_000;
/** The server syncs one last time as it stops, and VS Code gives an extension five seconds to shut down. */
const STOP_MS = 4500;

export class Server {
  private readonly changes = new vscode.EventEmitter<Change[]>();
  /** Also fires, with every kind of change, when the server has started or has failed to start. */
  readonly onDidChange = this.changes.event;

  private readonly starts = new vscode.EventEmitter<void>();
  readonly onWillStart = this.starts.event;

  private client: LanguageClient | undefined;
  private found: Program | undefined;
  private failure: MemarkError | undefined;
  private startedWith = "";
  private started = Promise.resolve();
  private restartIsQueued = false;
  private crashes: number[] = [];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Runs an operation once the server is running. Throws a `MemarkError`. */
  readonly call: Call = async (name, request) => {
    await this.waitForStart();
    const { client, failure } = this;
    if (failure || !client) throw new MemarkError("no-server", failure?.message ?? "");
    try {
      const params = { command: `memark.${name}`, arguments: [request] };
      return (await client.sendRequest(ExecuteCommandRequest.type, params)) as never;
    } catch (error) {
      const data = error instanceof ResponseError ? (error.data as { code?: string } | undefined) : undefined;
      if (name === "semantic.enable" && data?.code === "no-semantic-extra" && this.found) {
        if (await offerSemanticExtra(this.context, this.log, this.found)) {
          await this.restart();
          return this.call(name, request);
        }
      }
      const { message } = MemarkError.from(error);
      if (data?.code || (client.isRunning() && !isCutOff(error)))
        throw new MemarkError(data?.code ?? "unexpected", message);
      this.log.warn(`${name}: ${message}`);
      throw new MemarkError(
        "no-server",
        t("The Memark server stopped before it answered. If you were making a change, check whether it was saved."),
      );
    }
  };

  /** Returns the command that runs `memark`, or undefined if none was found. */
  async program(): Promise<Program | undefined> {
    await this.waitForStart();
    return this.found;
  }

  /** Restarts the server. All calls made while it is starting are combined into one more restart. */
  restart(): Promise<void> {
    if (!this.restartIsQueued) {
      this.restartIsQueued = true;
      this.started = this.started.then(async () => {
        this.restartIsQueued = false;
        this.starts.fire();
        await this.stop();
        await this.start().catch((error: unknown) => this.fail(error));
        this.changes.fire(ALL_CHANGES);
      });
    }
    return this.started;
  }

  /** Restarts if a change to the settings, workspace trust or folders means a different program or project. */
  async restartIfNeeded(): Promise<void> {
    if ((await launchSettings()) !== this.startedWith) await this.restart();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose(STOP_MS).catch((error: unknown) => this.log.warn(MemarkError.from(error).message));
  }

  private async waitForStart(): Promise<void> {
    for (let awaited; awaited !== this.started;) await (awaited = this.started);
  }

  private async start(): Promise<void> {
    this.failure = this.found = undefined;
    this.startedWith = await launchSettings();
    const { command, args } = (this.found = await findServer(this.context, this.log));
    const program = { command, args: [...args, "lsp"], options: { cwd: os.homedir() } };
    const client = new QuietClient(
      "memark",
      "Memark",
      program,
      this.options(() => this.closed(client)),
    );
    client.onNotification("memark/changed", (params: { changes: Change[] }) => this.changes.fire(params.changes));
    client.onRequest(ShowMessageRequest.type, askUser);
    await client.start().catch((error: unknown) => this.log.error(MemarkError.from(error).message));
    if (!client.isRunning())
      throw new MemarkError("crashed", t("The Memark server did not start. See the log for details."));
    this.client = client;
  }

  private options(onClose: () => void): LanguageClientOptions {
    return {
      // Files are also matched by name, because VS Code gives agents' instruction files their own languages.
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
    if (this.crashes.length <= MAX_CRASHES) return void this.restart();
    this.fail(new MemarkError("crashed", t("The Memark server keeps crashing. See the log for details.")));
    this.changes.fire(ALL_CHANGES);
  }

  private fail(error: unknown): void {
    const { code, message } = MemarkError.from(error);
    this.crashes = [];
    this.failure = new MemarkError(
      code,
      code === "unexpected" ? t("Memark could not start: {message}", { message }) : message,
    );
    this.log.error(this.failure.message);
    if (code !== "cancelled") void this.showFailure(this.failure);
  }

  private async showFailure({ code, message }: MemarkError): Promise<void> {
    const actions = new Map<string, () => unknown>();
    if (code === "no-python") {
      actions.set(t("Get Python"), () =>
        vscode.env.openExternal(vscode.Uri.parse("https://www.python.org/downloads/")),
      );
    }
    if (code === "no-python" || code === "bad-path") {
      const filter = `@ext:${this.context.extension.id}`;
      actions.set(t("Open Settings"), () => vscode.commands.executeCommand("workbench.action.openSettings", filter));
    } else {
      actions.set(t("Show Log"), () => this.log.show());
    }
    actions.set(t("Try Again"), () => this.restart());
    const answer = await vscode.window.showErrorMessage(withoutLinks(message), ...actions.keys());
    await actions.get(answer ?? "")?.();
  }
}

/** A client that only logs its errors. `Server` reports a failure to the user, once and in their language. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Whether the connection failed. The client may learn only later that its server has gone. */
function isCutOff(error: unknown): boolean {
  const { MessageWriteError, MessageReadError, PendingResponseRejected, ConnectionInactive } = ErrorCodes;
  const codes: number[] = [MessageWriteError, MessageReadError, PendingResponseRejected, ConnectionInactive];
  return error instanceof ResponseError && codes.includes(error.code);
}

async function launchSettings(): Promise<string> {
  return JSON.stringify([await configured("path"), await configured("python"), projectFolder()?.uri.fsPath]);
}
