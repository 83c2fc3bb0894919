/** Tags as chips, with suggestions from the tags in use. */

import { useId } from "preact/hooks";

import { onKeys } from "../core/keys.ts";
import { usePanel } from "../core/panel.ts";
import { Icon } from "./controls.tsx";
import { Field } from "./fields.tsx";

export interface TagsValue {
  chosen: string[];
  /** Text that has been typed but is not a chip yet. It counts as a tag too. */
  typed: string;
}

const SUGGESTIONS = 8;

export function allTags({ chosen, typed }: TagsValue): string[] {
  return [...new Set([...chosen, ...splitAtCommas(typed)])];
}

export function splitAtCommas(text: string): string[] {
  return text
    .split(/[,，、]/)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function TagsField({
  value,
  onChange,
  autofocus,
}: {
  value: TagsValue;
  onChange: (value: TagsValue) => void;
  autofocus?: boolean;
}) {
  const { t, overview } = usePanel();
  const { chosen, typed } = value;
  const list = useId();
  const known = (overview?.tags ?? []).map((tag) => tag.name).filter((name) => !chosen.includes(name));
  const suggested = known
    .filter((name) => name.toLowerCase().includes(typed.trim().toLowerCase()))
    .slice(0, SUGGESTIONS);
  const finish = () => onChange({ chosen: allTags(value), typed: "" });
  const keys = onKeys({
    Enter: typed ? finish : undefined,
    Backspace: typed ? undefined : () => onChange({ chosen: chosen.slice(0, -1), typed }),
  });

  /** A comma at the end turns the text into chips, but not while an input method is still composing it. */
  function type(text: string, isComposing: boolean) {
    const next = { chosen, typed: text };
    onChange(!isComposing && /[,，、]$/.test(text) ? { chosen: allTags(next), typed: "" } : next);
  }

  return (
    <Field label={t("Tags")}>
      {(attributes) => (
        <div class="input-box chips">
          {chosen.map((tag) => (
            <button
              key={tag}
              type="button"
              class="badge"
              aria-label={t("Remove the tag {tag}", { tag })}
              onClick={() => onChange({ chosen: chosen.filter((other) => other !== tag), typed })}
            >
              {tag}
              <Icon name="close" />
            </button>
          ))}
          <input
            {...attributes}
            type="text"
            list={list}
            autofocus={autofocus}
            placeholder={t("Add a tag")}
            value={typed}
            onKeyDown={keys}
            onInput={(event) => type(event.currentTarget.value, event.isComposing)}
            onCompositionEnd={(event) => type(event.currentTarget.value, false)}
          />
          <datalist id={list}>
            {suggested.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </div>
      )}
    </Field>
  );
}
