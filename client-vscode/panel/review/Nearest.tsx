/** The live memories that are closest to the one under review. It can replace any of them. */

import { usePanel } from "../core/panel.ts";
import type { Detail } from "../core/types.ts";
import { Button } from "../ui/controls.tsx";

const EXCERPT_CHARS = 300;

export function Nearest({ memories, replace }: { memories: Detail[]; replace: (id: string) => unknown }) {
  const { t } = usePanel();
  return (
    <>
      {memories.length > 0 && <h3>{t("Nearest memories in the library")}</h3>}
      {memories.map(({ id, title, body }, index) => (
        <div key={id} class="tile">
          <div class="grow" dir="auto">
            <strong>{title}</strong>
            <p class="hint">{body.length > EXCERPT_CHARS ? `${body.slice(0, EXCERPT_CHARS)}…` : body}</p>
          </div>
          <Button shortcut={String(index + 1)} onClick={() => replace(id)}>
            {t("Accept as its replacement")}
          </Button>
        </div>
      ))}
    </>
  );
}
