/** Importing: what was found on this machine, any file or folder, and a preview before anything is added. */

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Badge, Button, Icon } from "../ui/controls.tsx";
import { ImportDialog, kindNames } from "./ImportDialog.tsx";
import { Page, Section } from "./Page.tsx";

export function ImportPage() {
  const panel = usePanel();
  const { t } = panel;
  const { data, refusal } = useQuery("import.discover", {});

  /** It leads to what was imported, unless more is on offer here. */
  async function preview(path: string) {
    const view = await panel.overlays.ask<"inbox" | "all">((close) => <ImportDialog path={path} close={close} />);
    if (view && !data?.sources.some((source) => source.path !== path && source.new > 0)) panel.go({ view });
  }

  const pick = (kind: "file" | "folder") =>
    panel.attempt(async () => {
      const path = await panel.host.use("pick", { kind, title: t("Import") });
      if (path) await preview(path);
    });

  return (
    <Page refusal={refusal}>
      <Section
        title={t("Found on this machine")}
        text={t("What other tools already remember. Their files are never changed.")}
      >
        {!data && !refusal && <p class="hint">{t("Looking…")}</p>}
        {data?.sources.length === 0 && <p>{t("No other tool's memory was found.")}</p>}
        {data?.sources.map((source) => (
          <div key={source.path} class="tile" role="group" aria-label={source.path}>
            <Icon name="file" />
            <div class="grow">
              <div class="buttons">
                <strong>
                  {source.kind === "markdown" ? source.path.split(/[\\/]/).at(-1) : kindNames(t)[source.kind]}
                </strong>
                {source.new > 0 ? (
                  <Badge tone="good">{t("{count} new", { count: source.new })}</Badge>
                ) : (
                  !source.problem && <Badge>{t("Nothing new")}</Badge>
                )}
              </div>
              <p class="hint">{source.path}</p>
              {source.problem && <p>{source.problem}</p>}
            </div>
            <Button
              kind={source.new ? "primary" : "secondary"}
              disabled={source.problem !== null}
              onClick={() => preview(source.path)}
            >
              {t("Preview…")}
            </Button>
          </div>
        ))}
      </Section>
      <Section
        title={t("From a file or folder")}
        text={t(
          "Markdown, an export of Memark or dsh-memory-center, Cursor rules, or the file of the MCP memory server.",
        )}
      >
        <div class="buttons">
          <Button icon="file" onClick={() => pick("file")}>
            {t("Choose a file…")}
          </Button>
          <Button icon="folder" onClick={() => pick("folder")}>
            {t("Choose a folder…")}
          </Button>
        </div>
      </Section>
    </Page>
  );
}
