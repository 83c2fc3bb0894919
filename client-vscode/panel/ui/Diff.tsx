/** A unified diff, in the colours of VS Code's diff editor. */

import type { ComponentChild } from "preact";

import { usePanel } from "../core/panel.ts";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export function Diff({ text }: { text: string }) {
  const { t } = usePanel();
  const lines = text.replace(/^--- .*\n\+\+\+ .*\n/, "").split("\n");
  const pairs = counterparts(lines);
  return (
    <div class="diff" role="group" aria-label={t("Changes")} tabIndex={0}>
      {lines.map((line, index) => {
        if (line.startsWith("@@")) return index > 0 && <hr key={index} />;
        const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div";
        return (
          <Line key={index} class="diff-line">
            <span class="diff-sign">{line[0]}</span>
            <span>{highlightChange(line.slice(1), pairs.get(index)?.slice(1))}</span>
          </Line>
        );
      })}
    </div>
  );
}

/** Maps each removed line to the added line that replaces it, and each such added line to the removed one. */
function counterparts(lines: string[]): Map<number, string> {
  const pairs = new Map<number, string>();
  let removed: [index: number, line: string][] = [];
  for (const [index, line] of lines.entries()) {
    const old = line.startsWith("+") ? removed.shift() : undefined;
    if (old) pairs.set(old[0], line).set(index, old[1]);
    else if (line.startsWith("-")) removed.push([index, line]);
    else removed = [];
  }
  return pairs;
}

/** Highlights the words between the two lines' common start and end, since a line is often a whole paragraph. */
function highlightChange(line: string, other: string | undefined): ComponentChild {
  if (other === undefined) return line;
  const words = (text: string) => Array.from(segmenter.segment(text), (part) => part.segment);
  const [mine, theirs] = [words(line), words(other)];
  const shorter = Math.min(mine.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < shorter && mine[head] === theirs[head]) head++;
  while (head + tail < shorter && mine.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = mine.length - tail;
  return (
    <>
      {mine.slice(0, head).join("")}
      <b>{mine.slice(head, end).join("")}</b>
      {mine.slice(end).join("")}
    </>
  );
}
