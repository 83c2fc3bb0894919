import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/floating.css";
import "./styles/frame.css";
import "./styles/memories.css";
import "./styles/pages.css";
import "./styles/text.css";

import { render } from "preact";

import { App } from "./App.tsx";
import { Host } from "./core/host.ts";
import { Panel, PanelContext } from "./core/panel.ts";
import { arrive } from "./navigation/arrive.ts";

const host = new Host(acquireVsCodeApi());
host.listen((kept) => {
  const panel = new Panel(host, kept);
  render(
    <PanelContext value={panel}>
      <App />
    </PanelContext>,
    document.getElementById("root") ?? document.body,
  );
  return (destination) => void panel.attempt(() => arrive(panel, destination));
});
