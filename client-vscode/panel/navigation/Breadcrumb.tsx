import { usePanel } from "../core/panel.ts";
import { trailOf } from "../core/place.ts";
import { Icon } from "../ui/controls.tsx";

export function Breadcrumb() {
  const panel = usePanel();
  const { t } = panel;
  const trail = [
    { name: t("Memories"), place: { view: "all" } as const },
    ...trailOf(panel.place.value, panel.overview, t),
  ];
  return (
    <nav class="breadcrumb" aria-label={t("Breadcrumb")}>
      {trail.slice(0, -1).map(({ name, place }, index) => (
        <span key={index} class="crumb">
          <button type="button" class="label" onClick={() => panel.go(place)}>
            {name}
          </button>
          <Icon name="chevron-right" />
        </span>
      ))}
      <h1 class="label">{trail.at(-1)?.name}</h1>
    </nav>
  );
}
