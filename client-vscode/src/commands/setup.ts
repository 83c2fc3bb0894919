/** Getting started in one step, as `memark setup` does in a terminal. */

import * as vscode from "vscode";

import type { Call } from "../../shared/protocol.ts";
import { t } from "../language.ts";
import type { Panel } from "../panel.ts";

export async function setUp(call: Call, panel: Panel): Promise<void> {
  const plan = await call("setup", {});
  if (plan.changed) {
    const detail = [
      ...plan.connection.changes.map(({ path }) => t("Add Memark to {path}", { path })),
      ...(plan.connection.load === "all"
        ? [t("New sessions will load all memories. You can change that in the toolbar.")]
        : []),
      ...plan.imports.map(({ path, count }) =>
        t("Bring {count} memory from {path} to the inbox|Bring {count} memories from {path} to the inbox", {
          count,
          path,
        }),
      ),
      ...plan.leftAlone.map((item) => t("Leave {name} alone. {reason}", item)),
    ].join("\n");
    if (!(await vscode.window.showInformationMessage(t("Set up Memark?"), { modal: true, detail }, t("Set Up"))))
      return;
    await call("setup", { apply: true });
  }
  // The team's page offers to trust its memory, and the agents' page can test each connection.
  panel.show({ view: plan.untrustedTeam ? "team" : plan.imports.length > 0 ? "inbox" : "agents" });
}
