/** The page for importing the memories that were found on this machine, or any file or folder. */

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Badge, Button, Icon } from "../ui/controls.tsx";
import { ImportDialog, kindNames } from "./ImportDialog.tsx";
import { Page, Section } from "./Page.tsx";

export function ImportPage() {
  const panel = usePanel();
  const { t } = panel;
  const { data, error } = useQuery("import.discover", {});

  /** After an import, this opens the imported memories unless the page has more to import. */
  async function preview(path: string) {
    const view = await panel.overlays.ask<"inbox" | "all">((close) => <ImportDialog path={path} close={close} />);
    if (view && !data?.sources.some((source) => source.path !== path && source.new > 0)) panel.go({ view });
  }

  const pick = (kind: "file" | "folder") =>
    panel.attempt(async () => {
      const path = await panel.bridge.request("pick", { kind, title: t("Import") });
      if (path) await preview(path);
    });

  return (
    <Page error={error}>
      <Section
        title={t("Found on this machine")}
        text={t("These memories belong to other tools. Importing never changes their files.")}
      >
        {!data && !error && <p class="hint">{t("Looking…")}</p>}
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
          "You can import Markdown, an export from Memark or dsh-memory-center, Cursor rules, or the MCP memory server's file.",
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
