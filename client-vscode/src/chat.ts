/** Offers Memark's MCP server to the editor's own chat, if the editor lets extensions provide one. */

import * as vscode from "vscode";

import { projectFolder } from "./server/program.ts";
import type { Server } from "./server/server.ts";

/** The API that VS Code 1.101 added. Older versions, and some editors built on VS Code, lack it. */
interface McpApi {
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): Promise<object[]>;
      },
    ): vscode.Disposable;
  };
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => { cwd?: vscode.Uri };
}

export function registerMcpServer(context: vscode.ExtensionContext, server: Server): void {
  const { lm, McpStdioServerDefinition: Definition } = vscode as unknown as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !Definition) return;

  const { version } = context.extension.packageJSON as { version: string };
  const changed = new vscode.EventEmitter<void>();
  const identity = async () => JSON.stringify([await server.program(), projectFolder()?.uri.fsPath]);
  let offered: string | undefined;
  context.subscriptions.push(
    changed,
    server.onDidChange(async () => {
      if (offered !== undefined && offered !== (await identity())) changed.fire();
    }),
    lm.registerMcpServerDefinitionProvider("memark", {
      onDidChangeMcpServerDefinitions: changed.event,
      async provideMcpServerDefinitions() {
        offered = await identity();
        const [program, folder] = [await server.program(), projectFolder()];
        if (!program) return [];
        const args = [...program.args, "mcp", "--host", "vscode", ...(folder ? [] : ["--no-project"])];
        return [Object.assign(new Definition("Memark", program.command, args, {}, version), { cwd: folder?.uri })];
      },
    }),
  );
}
