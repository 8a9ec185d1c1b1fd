import { type Layout, MAX_PANELS } from '../../shared/model/preferences';

const evenly = (panels: string[]): number[] => panels.map(() => 100 / panels.length);

/** Focuses a session's panel. Without one it gets a new panel beside the focused one, or takes that one over. */
export function withSession(layout: Layout, id: string, beside: boolean): Layout {
  if (layout.panels.includes(id)) return { ...layout, focused: id };
  const index = Math.max(0, layout.panels.indexOf(layout.focused ?? ''));
  if (layout.panels.length > 0 && (!beside || layout.panels.length >= MAX_PANELS)) {
    return { ...layout, panels: layout.panels.with(index, id), focused: id };
  }
  const panels = layout.panels.toSpliced(index + 1, 0, id);
  return { panels, sizes: evenly(panels), focused: id };
}

export function withoutSession(layout: Layout, id: string): Layout {
  const index = layout.panels.indexOf(id);
  if (index < 0) return layout;
  const panels = layout.panels.toSpliced(index, 1);
  const neighbour = panels[Math.max(0, index - 1)] ?? null;
  return { panels, sizes: evenly(panels), focused: layout.focused === id ? neighbour : layout.focused };
}
