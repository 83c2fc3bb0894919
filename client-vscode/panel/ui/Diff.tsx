/** A unified diff, in the colours of VS Code's diff editor. */

import { usePanel } from "../core/panel.ts";

export function Diff({ text }: { text: string }) {
  const { t } = usePanel();
  const lines = text.split("\n");
  const start = lines[0]?.startsWith("--- ") && lines[1]?.startsWith("+++ ") ? 2 : 0;
  return (
    <div class="diff" role="group" aria-label={t("Changes")} tabIndex={0}>
      {lines.slice(start).map((line, index) => {
        if (line.startsWith("@@")) return index > 0 && <hr key={index} />;
        const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div";
        return (
          <Line key={index} class="diff-line">
            <span class="diff-sign">{line[0]}</span>
            <span>{line.slice(1)}</span>
          </Line>
        );
      })}
    </div>
  );
}
