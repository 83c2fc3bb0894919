/** The extension's services for the panel, whose webview cannot reach files or the server by itself. */

import os from "node:os";
import path from "node:path";

import * as vscode from "vscode";

import { MemarkError, type Service, type ServiceRequest, type ServiceResult } from "../shared/protocol.ts";
import { t } from "./language.ts";
import type { Server } from "./server/server.ts";

export type Handlers = { [S in Service]: (request: ServiceRequest<S>) => Promise<ServiceResult<S>> };

export function services(server: Server): Handlers {
  return {
    call: ({ name, request }) => server.call(name, request as never),

    async openFile({ path, line = 1 }) {
      const start = new vscode.Position(Math.max(line - 1, 0), 0);
      await vscode.window.showTextDocument(vscode.Uri.file(path), { selection: new vscode.Range(start, start) });
      return null;
    },

    async pick({ kind, title }) {
      const options = { title, canSelectFiles: kind === "file", canSelectFolders: kind === "folder" };
      return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath ?? null;
    },

    async save({ name, text }) {
      // The default is the home folder, because an export saved in the workspace could be committed by mistake.
      const defaultUri = vscode.Uri.file(path.join(os.homedir(), path.basename(name)));
      const file = await vscode.window.showSaveDialog({ defaultUri });
      if (file) await vscode.workspace.fs.writeFile(file, Buffer.from(text));
      return file?.fsPath ?? null;
    },

    async copy({ text }) {
      await vscode.env.clipboard.writeText(text);
      return null;
    },

    async openLink({ url }) {
      if (!/^(?:https?|mailto):/i.test(url)) {
        throw new MemarkError("bad-link", t("Only http, https and mailto links are opened."));
      }
      await vscode.env.openExternal(vscode.Uri.parse(url, true));
      return null;
    },

    async command({ name }) {
      await vscode.commands.executeCommand(`memark.ui.${name}`);
      return null;
    },
  };
}
