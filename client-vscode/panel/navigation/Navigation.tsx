/** The left column, which lists the inbox, archive, trash, folders, projects and tags. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { onKeys } from "../core/keys.ts";
import { usePanel } from "../core/panel.ts";
import type { Place } from "../core/place.ts";
import type { Overview } from "../core/types.ts";
import { archive, putIn, toFolder, toScope, trash } from "../memories/actions.ts";
import { StaleRow } from "../review/StalePage.tsx";
import { Button, classes, Icon, IconButton } from "../ui/controls.tsx";
import { Footer } from "./Footer.tsx";
import { createFolder, folderMenu, projectMenu, tagMenu } from "./menus.tsx";
import { Row } from "./Row.tsx";

const FIRST_TAGS = 6;

export function Navigation() {
  const panel = usePanel();
  const { t, overview, drawer } = panel;
  const counts = overview?.counts;
  const element = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    if (overview && wasDeleted(panel.place.value, overview)) panel.go({ view: "all" });
  }, [overview]);
  useLayoutEffect(() => {
    if (drawer.value) element.current?.querySelector<HTMLElement>("[aria-current]")?.focus();
  }, [drawer.value]);

  function step(by: number) {
    const rows = [...(element.current?.querySelectorAll<HTMLElement>(".row-button, .group-toggle") ?? [])];
    rows.at((rows.indexOf(document.activeElement as HTMLElement) + by) % rows.length)?.focus();
  }

  const close = () => (drawer.value = false);
  return (
    <>
      {drawer.value && <div class="drawer-backdrop" onClick={close} />}
      <nav
        ref={element}
        class={classes("navigation", drawer.value && "open")}
        aria-label={t("Navigation")}
        onKeyDown={onKeys({ Escape: close }, { ArrowDown: () => step(1), ArrowUp: () => step(-1) })}
      >
        <div class="places">
          <ul class="rows">
            <Row place={{ view: "all" }} icon="library" count={counts?.live} />
            <Row place={{ view: "inbox" }} icon="inbox" count={counts?.inbox} urgent />
            <StaleRow />
            <Row
              place={{ view: "archive" }}
              icon="archive"
              count={counts?.archive}
              onDrop={(ids) => archive(panel, ids)}
            />
            <Row place={{ view: "trash" }} icon="trash" count={counts?.trash} onDrop={(ids) => trash(panel, ids)} />
          </ul>
          {overview && (
            <>
              <Folders overview={overview} />
              <Projects overview={overview} />
              <Tags overview={overview} />
            </>
          )}
        </div>
        <Footer />
      </nav>
    </>
  );
}

function Folders({ overview }: { overview: Overview }) {
  const panel = usePanel();
  const { t } = panel;
  return (
    <Group
      id="folders"
      title={t("Folders")}
      action={<IconButton icon="new-folder" label={t("New folder")} onClick={() => createFolder(panel)} />}
    >
      {overview.folders.map((folder) => (
        <Row
          key={folder.id}
          place={folder.temporary ? { view: "inbox", folder: folder.id } : { view: "folder", id: folder.id }}
          icon={folder.temporary ? "comment-discussion" : "folder"}
          count={folder.temporary ? folder.pending : folder.count}
          urgent={folder.temporary}
          menu={() => folderMenu(panel, folder)}
          onDrop={(ids) => putIn(panel, ids, toFolder(panel, folder))}
        />
      ))}
      <Row
        place={{ view: "unfiled" }}
        icon="circle-large-outline"
        count={overview.counts.unfiled}
        onDrop={(ids) => putIn(panel, ids, toFolder(panel, null))}
      />
    </Group>
  );
}

function Projects({ overview: { projects, counts, team } }: { overview: Overview }) {
  const panel = usePanel();
  const { t } = panel;
  if (!projects.length) return null;
  return (
    <Group id="projects" title={t("Projects")}>
      <Row
        place={{ view: "project", project: null }}
        icon="globe"
        count={counts.globals}
        onDrop={(ids) => putIn(panel, ids, toScope(panel, null))}
      />
      {projects.map((project) => (
        <Row
          key={project.key}
          place={{ view: "project", project: project.key }}
          icon={project.linkedTo ? "link" : project.localOnly ? "lock" : "repo"}
          count={project.count}
          menu={() => projectMenu(panel, project)}
          onDrop={(ids) => putIn(panel, ids, toScope(panel, project))}
        >
          {project.localOnly && <span class="screen-reader-only">{t("Local only")}</span>}
        </Row>
      ))}
      {team !== "none" && <Row place={{ view: "team" }} icon="organization" count={counts.team} />}
      {counts.logs > 0 && <Row place={{ view: "log" }} icon="calendar" count={counts.logs} />}
      {counts.reflections > 0 && <Row place={{ view: "reflection" }} icon="lightbulb" count={counts.reflections} />}
    </Group>
  );
}

function Tags({ overview: { tags } }: { overview: Overview }) {
  const panel = usePanel();
  const { t } = panel;
  const [shown, setShown] = useState(FIRST_TAGS);
  if (!tags.length) return null;
  return (
    <Group id="tags" title={t("Tags")}>
      {tags.slice(0, shown).map(({ name, count }) => (
        <Row
          key={name}
          place={{ view: "tag", name }}
          name={name}
          icon="tag"
          count={count}
          menu={() => tagMenu(panel, name)}
        />
      ))}
      {tags.length > shown && (
        <li class="more">
          <Button kind="link" onClick={() => setShown(shown * 5)}>
            {t("{count} more", { count: tags.length - shown })}
          </Button>
        </li>
      )}
    </Group>
  );
}

function Group(props: { id: string; title: string; action?: ComponentChildren; children: ComponentChildren }) {
  const open = usePanel().persisted.signal(`group.${props.id}`, true);
  const id = useId();
  return (
    <>
      <div class="group-head">
        <button
          id={id}
          type="button"
          class="group-toggle"
          tabIndex={-1}
          aria-expanded={open.value}
          onClick={() => (open.value = !open.value)}
        >
          <Icon name={open.value ? "chevron-down" : "chevron-right"} />
          {props.title}
        </button>
        {props.action}
      </div>
      {open.value && (
        <ul class="rows" aria-labelledby={id}>
          {props.children}
        </ul>
      )}
    </>
  );
}

/** Whether the place's folder, project or tag no longer exists. */
function wasDeleted(place: Place, { folders, tags, projects }: Overview): boolean {
  if (place.view === "tag") return !tags.some((tag) => tag.name === place.name);
  if (place.view === "project")
    return place.project !== null && !projects.some((project) => project.key === place.project);
  const id = place.view === "folder" ? place.id : place.view === "inbox" ? place.folder : undefined;
  return id !== undefined && !folders.some((folder) => folder.id === id);
}
