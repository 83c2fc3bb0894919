/** The extension's commands. Their ids are `memark.ui.<name>`, because `memark.<name>` is a server operation. */

import * as vscode from "vscode";

import { type Destination, type Page, MemarkError } from "../../shared/protocol.ts";
import { withoutLinks } from "../language.ts";
import type { Panel } from "../panel.ts";
import type { Server } from "../server/server.ts";
import type { ViewModel } from "../views/model.ts";
import type { Extent, Preview } from "../views/preview.ts";
import type { Row } from "../views/tree.ts";
import { rewriteOpenFile, syncNow, undo } from "./library.ts";
import { rememberSelection } from "./remember.ts";
import { SessionCommands } from "./sessions.ts";
import { setUp } from "./setup.ts";
import { openWalkthrough } from "./walkthrough.ts";

interface Dependencies {
  id: string;
  server: Server;
  model: ViewModel;
  panel: Panel;
  preview: Preview;
  log: vscode.LogOutputChannel;
}

export function registerCommands({ id, server, model, panel, preview, log }: Dependencies): vscode.Disposable[] {
  const sessions = new SessionCommands(server.call, model);
  const page = (view: Page) => () => panel.show({ view });
  const commands: Record<string, (...parameters: never[]) => unknown> = {
    // VS Code passes the selected row to a button in a view's title bar.
    open: (place?: Destination | Row) => panel.show(place && "view" in place ? place : undefined),
    new: page("new"),
    search: page("search"),
    review: page("inbox"),
    import: page("import"),
    export: page("export"),
    exportTeam: page("exportTeam"),
    capacity: page("capacity"),
    connect: page("agents"),
    setUpSync: page("sync"),
    settings: page("settings"),
    errors: page("settings"),

    setUp: () => setUp(server.call, panel),
    rememberSelection: () => rememberSelection(server.call, panel),
    syncNow: () => syncNow(server.call, panel),
    undo: () => undo(server.call),
    migrateFile: () => rewriteOpenFile(server.call, "migrate"),
    compactFile: () => rewriteOpenFile(server.call, "compact"),

    preview: async (row?: Row, extent: Extent = "whole") => {
      await (row?.targetId ? model.pick(row.targetId) : model.state ? undefined : model.refresh());
      await preview.show(extent);
    },
    chooseForSession: (row?: Row) => sessions.choose(row?.targetId),
    load: (session: string, mode: "none" | "all" | "custom") => sessions.load(session, mode),
    addToSession: (row?: Row) => sessions.add(row?.targetId),
    addFolderToSession: (row: Row) => sessions.add(undefined, row.targetId),
    pause: (row?: Row) => sessions.pause(row?.targetId),
    resume: (row?: Row) => sessions.resume(row?.targetId),
    setDefault: () => sessions.setDefault(),

    getStarted: () => openWalkthrough(id),
    restart: () => server.restart(),
    showLog: () => log.show(),
  };
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`memark.ui.${name}`, async (...parameters: never[]) => {
      try {
        await run(...parameters);
      } catch (error) {
        void vscode.window.showErrorMessage(withoutLinks(MemarkError.from(error).message));
      }
    }),
  );
}
