import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/overlays.css";
import "./styles/frame.css";
import "./styles/memories.css";
import "./styles/pages.css";
import "./styles/record.css";
import "./styles/text.css";

import { render } from "preact";

import { App } from "./App.tsx";
import { Bridge } from "./core/bridge.ts";
import { ignoreHeldEnter, restoreFocusOnReturn } from "./core/keys.ts";
import { Panel, PanelContext } from "./core/panel.ts";
import { openDestination } from "./navigation/destination.ts";

ignoreHeldEnter();
restoreFocusOnReturn();

const bridge = new Bridge(acquireVsCodeApi());
bridge.listen((persisted) => {
  const panel = new Panel(bridge, persisted);
  render(
    <PanelContext value={panel}>
      <App />
    </PanelContext>,
    document.getElementById("root") ?? document.body,
  );
  return (destination) => void panel.attempt(() => openDestination(panel, destination));
});
