/** Icons, buttons and badges in VS Code's style. */

import type { ComponentChildren, ComponentProps } from "preact";

export function Icon({ name, spin }: { name: string; spin?: boolean }) {
  return <span class={classes("codicon", `codicon-${name}`, spin && "spin")} aria-hidden="true" />;
}

type ButtonProps = Omit<ComponentProps<"button">, "onClick" | "icon" | "class"> & {
  onClick?: (event: MouseEvent) => unknown;
};

export function Button(
  props: ButtonProps & {
    kind?: "primary" | "secondary" | "quiet" | "link";
    icon?: string;
    /** The button's keyboard shortcut. */
    shortcut?: string;
    opensMenu?: boolean;
  },
) {
  const { kind = "secondary", icon, shortcut, opensMenu, children, ...rest } = props;
  return (
    <button
      type="button"
      class={`button ${kind}`}
      aria-keyshortcuts={shortcut}
      aria-haspopup={opensMenu ? "menu" : undefined}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      <span class="label">{children}</span>
      {shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
      {opensMenu && <Icon name="chevron-down" />}
    </button>
  );
}

export function IconButton({ icon, label, ...rest }: ButtonProps & { icon: string; label: string }) {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export type Tone = "plain" | "rule" | "preference" | "warning" | "error" | "good";

export function Badge(props: { tone?: Tone; icon?: string; title?: string; children: ComponentChildren }) {
  return (
    <span class={`badge ${props.tone ?? "plain"}`} title={props.title}>
      {props.icon && <Icon name={props.icon} />}
      {props.children}
    </span>
  );
}

/** A line that explains or warns, with room for buttons. */
export function Banner(props: {
  severity?: "info" | "warning" | "error";
  actions?: ComponentChildren;
  children: ComponentChildren;
}) {
  const { severity = "info" } = props;
  return (
    <div class={`banner ${severity}`} role={severity === "error" ? "alert" : undefined}>
      <Icon name={severity} />
      <div class="banner-text">{props.children}</div>
      {props.actions && <div class="buttons">{props.actions}</div>}
    </div>
  );
}

export function Empty(props: { icon: string; title: string; text: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      <div class="buttons">{props.children}</div>
    </div>
  );
}

export function classes(...names: (string | false | null | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
