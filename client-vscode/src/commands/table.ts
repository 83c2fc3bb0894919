/** Every command of the extension. They are `memark.ui.<name>`, since `memark.<name>` is an operation. */

import * as vscode from "vscode";

import { withoutLinks } from "../language.ts";
import type { Model } from "../model.ts";
import type { Panel } from "../panel.ts";
import { type Destination, type Page, Refusal } from "../protocol.ts";
import type { Server } from "../server/server.ts";
import type { Extent, Preview } from "../views/preview.ts";
import type { Row } from "../views/tree.ts";
import { rewriteOpenFile, syncNow, undo } from "./library.ts";
import { rememberSelection } from "./remember.ts";
import { Steering } from "./steering.ts";
import { openWalkthrough } from "./walkthrough.ts";

interface Parts {
  id: string;
  server: Server;
  model: Model;
  panel: Panel;
  preview: Preview;
  log: vscode.LogOutputChannel;
}

export function registerCommands({ id, server, model, panel, preview, log }: Parts): vscode.Disposable[] {
  const steering = new Steering(server.call, model);
  const page = (view: Page) => () => panel.show({ view });
  const commands: Record<string, (...parameters: never[]) => unknown> = {
    // A button in a view's title is given the row that happens to be selected.
    open: (place?: Destination | Row) => panel.show(place && "view" in place ? place : undefined),
    new: page("new"),
    search: page("search"),
    review: page("inbox"),
    import: page("import"),
    export: page("export"),
    capacity: page("capacity"),
    connect: page("agents"),
    setUpSync: page("sync"),
    settings: page("settings"),
    errors: page("settings"),

    rememberSelection: () => rememberSelection(server.call, panel),
    syncNow: () => syncNow(server.call, panel),
    undo: () => undo(server.call),
    migrateFile: () => rewriteOpenFile(server.call, "migrate"),
    compactFile: () => rewriteOpenFile(server.call, "compact"),

    preview: async (row?: Row, extent: Extent = "whole") => {
      await (row?.subject ? model.pick(row.subject) : model.snapshot ? undefined : model.refresh());
      await preview.show(extent);
    },
    chooseForSession: (row?: Row) => steering.choose(row?.subject),
    load: (session: string, mode: "none" | "all" | "custom") => steering.load(session, mode),
    addToSession: (row?: Row) => steering.add(row?.subject),
    addFolderToSession: (row: Row) => steering.add(undefined, row.subject),
    pause: (row?: Row) => steering.pause(row?.subject),
    resume: (row?: Row) => steering.resume(row?.subject),
    setDefault: () => steering.setDefault(),

    getStarted: () => openWalkthrough(id),
    restart: () => server.restart(),
    showLog: () => log.show(),
  };
  return Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`memark.ui.${name}`, async (...parameters: never[]) => {
      try {
        await run(...parameters);
      } catch (error) {
        void vscode.window.showErrorMessage(withoutLinks(Refusal.from(error).message));
      }
    }),
  );
}
