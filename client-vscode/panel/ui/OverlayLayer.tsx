/** Renders the dialogs, the menu and the notice. */

import { Fragment } from "preact";
import { useEffect } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { Button, Icon, IconButton } from "./controls.tsx";
import { Menu } from "./Menu.tsx";

const NOTICE_MS = 10_000;

export function OverlayLayer() {
  const { overlays, t } = usePanel();
  const menu = overlays.menu.value;
  const notice = overlays.notice.value;
  const dismiss = () => (overlays.notice.value = null);

  // An error stays until it is dismissed. Other notices stay while the pointer or the focus is on them.
  useEffect(() => {
    if (notice?.severity !== "info") return;
    const timer = setInterval(
      () => document.querySelector(".notice:hover, .notice:focus-within") ?? dismiss(),
      NOTICE_MS,
    );
    return () => clearInterval(timer);
  }, [notice]);

  return (
    <>
      {overlays.dialogs.value.map(({ id, content }) => (
        <Fragment key={id}>{content}</Fragment>
      ))}
      {menu && <Menu menu={menu} close={() => (overlays.menu.value = null)} />}
      <div class="notices" role="status">
        {notice && (
          <div class={`notice ${notice.severity}`}>
            <Icon name={notice.severity} />
            <span class="grow">{notice.text}</span>
            {notice.action && (
              <Button
                kind="primary"
                onClick={() => {
                  dismiss();
                  notice.action?.run();
                }}
              >
                {notice.action.label}
              </Button>
            )}
            <IconButton icon="close" label={t("Dismiss")} onClick={dismiss} />
          </div>
        )}
      </div>
    </>
  );
}
