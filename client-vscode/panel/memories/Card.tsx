/** One memory in the grid. The styles lay the same parts out as a card, a list row or an inbox entry. */

import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { classes, Icon, IconButton } from "../ui/controls.tsx";
import { Badges } from "./Badges.tsx";
import type { Finding } from "./Findings.tsx";
import type { Item } from "./listing.ts";

interface Props {
  id: string;
  item: Item;
  findings: Finding[] | undefined;
  active: boolean;
  selected: boolean;
  onClick: (event: MouseEvent) => void;
  onToggle: (event: MouseEvent) => void;
  onMenu: (event: MouseEvent) => void;
  onDragStart: (event: DragEvent) => void;
  onDragEnd: () => void;
}

export function Card({ item, findings, active, selected, onToggle, onMenu, ...rest }: Props) {
  const { t } = usePanel();
  // The grid renders again on every key press and every row scrolled, but most cards stay the same.
  const content = useMemo(() => <Content item={item} findings={findings} />, [item, findings]);
  // The grid keeps the focus, so that its keys go on working after a click.
  const keepFocus = (event: MouseEvent) => {
    event.preventDefault();
    (event.currentTarget as Element).closest<HTMLElement>("[role=grid]")?.focus();
  };

  return (
    <div
      role="gridcell"
      class={classes("card", active && "active", !item.enabled && "disabled")}
      aria-selected={selected}
      draggable
      onContextMenu={onMenu}
      {...rest}
    >
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label={t("Select")}
        checked={selected}
        onMouseDown={keepFocus}
        onClick={(event) => {
          event.stopPropagation();
          onToggle(event);
        }}
      />
      {content}
      <IconButton
        icon="ellipsis"
        label={t("More")}
        tabIndex={-1}
        aria-haspopup="menu"
        onMouseDown={keepFocus}
        onClick={onMenu}
      />
    </div>
  );
}

function Content({ item, findings }: Pick<Props, "item" | "findings">) {
  const { t, translator } = usePanel();
  const cut = item.bodyChars > Array.from(item.excerpt).length;
  const home = item.team?.commit
    ? [item.team.author, item.team.commit.slice(0, 7)].join(" · ")
    : [item.projectName, item.folder].filter(Boolean).join(" / ");
  return (
    <>
      <div class="card-title" title={item.title}>
        {item.pinned && (
          <span class="pin" role="img" aria-label={t("Pinned")}>
            <Icon name="pinned" />
          </span>
        )}
        <span class="label" dir="auto">
          {highlighted(item.title, item.titleRanges)}
        </span>
      </div>
      <p class="card-text" dir="auto">
        {item.snippet === undefined
          ? formatExcerpt(item.excerpt + (cut ? "…" : ""))
          : highlighted(item.snippet, item.ranges)}
      </p>
      <div class="card-badges">
        <Badges memory={item} findings={findings?.filter((finding) => finding.severity !== "hint")} />
      </div>
      <div class="card-foot">
        <span class="card-home">
          {home && <Icon name={item.team?.commit ? "git-commit" : item.folder ? "folder" : "repo"} />}
          <span class="label">{home}</span>
        </span>
        {item.shelf === "trash" && item.purgeAfter ? (
          <time dateTime={item.purgeAfter}>{t("kept until {day}", { day: translator.day(item.purgeAfter) })}</time>
        ) : (
          <time dateTime={item.updated}>{translator.ago(item.updated)}</time>
        )}
      </div>
    </>
  );
}

/** The server's ranges count code points. */
function highlighted(text: string, ranges: Item["ranges"]): ComponentChild {
  if (!ranges?.length) return text;
  const points = Array.from(text);
  const cut = (start: number, end?: number) => points.slice(start, end).join("");
  return [
    ranges.map(({ start, end }, index) => [
      cut(ranges[index - 1]?.end ?? 0, start),
      <mark key={start}>{cut(start, end)}</mark>,
    ]),
    cut(ranges.at(-1)?.end ?? 0),
  ];
}

/** An excerpt can end in mid-syntax, so it is not parsed. This drops block markers and link targets, and styles code and bold. */
function formatExcerpt(text: string): ComponentChild {
  return text
    .replace(/^(?:```\w*|#+ |> )/gm, "")
    .replace(/\[([^\]\n]+)\]\([^)\s]*\)/g, "$1")
    .split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/)
    .map((part, index) => {
      if (index % 2 === 0) return part;
      return part.startsWith("`") ? (
        <code key={index}>{part.slice(1, -1)}</code>
      ) : (
        <b key={index}>{part.slice(2, -2)}</b>
      );
    });
}
