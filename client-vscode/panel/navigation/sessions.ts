/** Menu entries that choose what sessions load, and that pause and resume them. */

import type { Request } from "../../shared/generated/operations.ts";
import type { ServiceRequest } from "../../shared/protocol.ts";
import type { Translate } from "../../shared/translator.ts";
import type { MenuEntry, MenuItem } from "../core/overlays.ts";
import type { Panel } from "../core/panel.ts";

export function sessionCommand(panel: Panel, name: ServiceRequest<"command">["name"]): Promise<void> {
  return panel.attempt(() => panel.bridge.request("command", { name }));
}

export function addToSession(panel: Panel, what: Omit<Request<"sessions.add">, "session">): MenuItem {
  const { t, session } = panel;
  return {
    label: t("Add to this session"),
    hint: session?.title,
    disabled: !session,
    run: () =>
      panel.attempt(async () => {
        const { title, count } = await panel.write("sessions.add", { ...what, session: session?.id }, "sessions");
        panel.notify(
          t(
            "The session “{title}” loads {count} memory, starting with its next prompt.|The session “{title}” loads {count} memories, starting with its next prompt.",
            { title, count },
          ),
        );
      }),
  };
}

export function isPaused({ sessions, session }: Panel): boolean {
  return Boolean(sessions?.paused) || Boolean(session?.paused);
}

export function pauseEntries(panel: Panel): MenuEntry[] {
  const { t, sessions, session } = panel;
  const run = (name: "sessions.pause" | "sessions.resume", request: Request<"sessions.pause">) => () =>
    panel.attempt(() => panel.write(name, request, "sessions", "settings"));
  const others = sessions?.pausedSessions.filter((id) => id !== session?.id) ?? [];
  const only = { sessions: session ? [session.id] : [] };
  return [
    sessions?.paused
      ? { label: t("Resume all sessions"), run: run("sessions.resume", { all: true }) }
      : { label: t("Pause all sessions"), run: run("sessions.pause", { all: true }) },
    session?.paused
      ? { label: t("Resume this session"), hint: session.title, run: run("sessions.resume", only) }
      : {
          label: t("Pause this session only"),
          hint: session?.title,
          disabled: !session,
          run: run("sessions.pause", only),
        },
    others.length > 0 && {
      label: t("Resume {count} other paused session|Resume {count} other paused sessions", { count: others.length }),
      run: run("sessions.resume", { sessions: others }),
    },
  ];
}

export function defaultNames(t: Translate) {
  return { ask: t("Ask each time"), none: t("Load none"), all: t("Load all"), custom: t("Selected folders") };
}

export function defaultEntries(panel: Panel): MenuEntry[] {
  const { t, sessions, session } = panel;
  const set = (request: Request<"sessions.default">) => () =>
    panel.attempt(() => panel.write("sessions.default", request, "settings"));
  return [
    ...(["ask", "none", "all"] as const).map((mode) => ({
      label: defaultNames(t)[mode],
      checked: sessions?.default.mode === mode,
      run: set({ mode }),
    })),
    {
      label: t("The folders selected for this session"),
      checked: sessions?.default.mode === "custom",
      disabled: !session?.folders.length,
      run: set({ mode: "custom", folders: session?.folders }),
    },
  ];
}
