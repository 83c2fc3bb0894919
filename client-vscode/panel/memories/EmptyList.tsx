import { usePanel } from "../core/panel.ts";
import type { ListPlace } from "../core/place.ts";
import { startNew } from "../editor/draft.ts";
import { Button, Empty } from "../ui/controls.tsx";
import { trustTeam } from "./Team.tsx";

/** Explains why a list is empty, and offers next steps. */
export function EmptyList({ place, query }: { place: ListPlace; query: string }) {
  const panel = usePanel();
  const { t } = panel;
  const create = (
    <Button kind="primary" icon="add" onClick={() => startNew(panel)}>
      {t("New memory")}
    </Button>
  );
  const connect = <Button onClick={() => panel.go({ view: "agents" })}>{t("Connect an agent")}</Button>;
  const back = <Button onClick={() => panel.go({ view: "all" })}>{t("Show all memories")}</Button>;

  function searchIn(view: "all" | "archive") {
    panel.go({ view });
    panel.query.value = query;
  }

  if (query) {
    return (
      <Empty
        icon="search"
        title={t("Nothing matches “{query}”", { query })}
        text={t("Try different words, or add synonyms in the settings.")}
      >
        <Button kind="primary" onClick={() => (panel.query.value = "")}>
          {t("Clear the search")}
        </Button>
        {place.view === "all" ? (
          <Button onClick={() => searchIn("archive")}>{t("Search the archive")}</Button>
        ) : (
          <Button onClick={() => searchIn("all")}>{t("Search all memories")}</Button>
        )}
      </Empty>
    );
  }
  switch (place.view) {
    case "all":
      return (
        <Empty
          icon="library"
          title={t("No memories yet")}
          text={t(
            "A memory is something that your agents should know in every session: a rule, a preference or a fact.",
          )}
        >
          {create}
          <Button onClick={() => panel.go({ view: "import" })}>{t("Import existing memories")}</Button>
          {connect}
        </Empty>
      );
    case "inbox":
      return (
        <Empty
          icon="check-all"
          title={t("Nothing to review")}
          text={t("Memories that an agent proposes wait here until you accept them.")}
        >
          {back}
          {connect}
        </Empty>
      );
    case "team":
      return panel.overview?.team === "untrusted" ? (
        <Empty
          icon="workspace-untrusted"
          title={t("This repository has team memory")}
          text={t("Your agents get none of it until you trust it.")}
        >
          <Button kind="primary" onClick={() => trustTeam(panel)}>
            {t("Review and trust…")}
          </Button>
        </Empty>
      ) : (
        <Empty
          icon="organization"
          title={t("No team memories yet")}
          text={t("Share a memory from its menu. It is listed here once its pull request is merged.")}
        >
          {back}
        </Empty>
      );
    case "archive":
      return (
        <Empty
          icon="archive"
          title={t("The archive is empty")}
          text={t("Archive a memory to keep it without sending it to agents.")}
        >
          {back}
        </Empty>
      );
    case "trash":
      return (
        <Empty icon="trash" title={t("The trash is empty")} text={t("Deleted memories can be restored from here.")}>
          {back}
        </Empty>
      );
    case "folder":
      return (
        <Empty
          icon="folder-opened"
          title={t("This folder is empty")}
          text={t("Drag memories onto the folder, or write a new memory.")}
        >
          {create}
          {back}
        </Empty>
      );
    case "unfiled":
      return (
        <Empty
          icon="folder"
          title={t("No unfiled memories")}
          text={t("Memories that are in no folder are listed here.")}
        >
          {back}
        </Empty>
      );
    default:
      return (
        <Empty icon="note" title={t("No memories here")} text={t("Write a new memory, or go back to all memories.")}>
          {create}
          {back}
        </Empty>
      );
  }
}
