import { classes } from "./controls.tsx";

/** A bar filled to a share from 0 to 1. Its figure is always written beside it. */
export function Meter({ share, over }: { share: number; over?: boolean }) {
  return (
    <span class={classes("meter", over && "over")} aria-hidden="true">
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
