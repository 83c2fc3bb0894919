import { classes } from "./controls.tsx";

/** A bar filled to a share from 0 to 1. Callers show the number beside it, so screen readers skip it. */
export function Meter({ share, over }: { share: number; over?: boolean }) {
  return (
    <span class={classes("meter", over && "over")} aria-hidden="true">
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
