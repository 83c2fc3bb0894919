/** Labelled inputs. */

import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

interface Labelled {
  label: string;
  hint?: string;
}

/** `children` renders the control, given the attributes that link it to the label and the hint. */
export function Field(
  props: Labelled & { children: (attributes: { id: string; "aria-describedby"?: string }) => ComponentChildren },
) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <div class="field-row">{props.children({ id, "aria-describedby": props.hint ? `${id}-hint` : undefined })}</div>
      {props.hint && (
        <p class="hint" id={`${id}-hint`}>
          {props.hint}
        </p>
      )}
    </div>
  );
}

type TextProps = Pick<InputHTMLAttributes, "placeholder" | "readOnly" | "required" | "autofocus" | "onDblClick"> & {
  value: string;
  onChange: (value: string) => void;
  secret?: boolean;
  /** Buttons to put beside it. */
  children?: ComponentChildren;
};

export function TextField({ label, hint, onChange, secret, children, ...rest }: Labelled & TextProps) {
  return (
    <Field label={label} hint={hint}>
      {(attributes) => (
        <>
          <input
            {...(secret ? { type: "password" } : { type: "text" })}
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => onChange(event.currentTarget.value)}
            {...attributes}
            {...rest}
          />
          {children}
        </>
      )}
    </Field>
  );
}

export interface Choice<T extends string> {
  value: T;
  options: readonly (readonly [value: T, label: string])[];
  onChange: (value: T) => unknown;
  disabled?: boolean;
}

export function Select<T extends string>(props: Choice<T> & { id?: string; "aria-label"?: string; title?: string }) {
  const { options, onChange, ...rest } = props;
  return (
    <span class="select">
      <select
        onChange={({ currentTarget: select }) => {
          const chosen = select.value as T;
          // Keep showing the old value until the parent changes it, because a choice can be cancelled or can fail.
          select.value = props.value;
          onChange(chosen);
        }}
        {...rest}
      >
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <span class="codicon codicon-chevron-down" aria-hidden="true" />
    </span>
  );
}

export function SelectField<T extends string>({ label, hint, ...choice }: Labelled & Choice<T>) {
  return (
    <Field label={label} hint={hint}>
      {(attributes) => <Select {...attributes} {...choice} />}
    </Field>
  );
}

export function Checkbox(props: {
  checked: boolean;
  onChange: (checked: boolean) => unknown;
  disabled?: boolean;
  children: ComponentChildren;
}) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>{props.children}</span>
    </label>
  );
}

/** A row of toggle buttons, of which one is pressed. */
export function Segments<T extends string>({ label, value, options, onChange }: Choice<T> & { label: string }) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}
