import { MAX_PANELS, type Layout } from '../../../shared/features/preferences/model';

/** Where a panel goes, as seen from another. */
export type Side = 'left' | 'right' | 'above' | 'below' | 'instead';

/** The least size of a panel, in pixels. */
export const MIN_SIZES = { horizontal: 240, vertical: 96 };

export function columnsOf({ panels, stacks }: Layout): string[][] {
  const rest = [...panels];
  const columns: string[][] = [];
  while (rest.length > 0) columns.push(rest.splice(0, stacks[columns.length] ?? 1));
  return columns;
}

const evenly = (parts: unknown[]): number[] => parts.map(() => 100 / parts.length);

/** Widths stay while the number of columns does, and heights while the whole shape does. */
function arranged(before: Layout, given: string[][], focused: string | null): Layout {
  const columns = given.filter((column) => column.length > 0);
  const [panels, stacks] = [columns.flat(), columns.map((column) => column.length)];
  const sameShape = stacks.join() === before.stacks.join();
  return {
    panels,
    stacks,
    sizes: before.sizes.length === columns.length ? before.sizes : evenly(columns),
    heights: sameShape ? before.heights : columns.flatMap(evenly),
    focused,
  };
}

const columnsWithout = (layout: Layout, id: string): string[][] =>
  columnsOf(layout).map((column) => column.filter((each) => each !== id));

/** Moves or adds a panel next to `target`. With `instead`, it replaces the target, or swaps with it if both are shown. */
export function withPanelAt(layout: Layout, id: string, target: string, side: Side): Layout {
  if (id === target || !layout.panels.includes(target)) return layout;
  const isFull = layout.panels.length >= MAX_PANELS && !layout.panels.includes(id);
  if (side === 'instead' || isFull) {
    const swapped = (each: string): string => (each === target ? id : each === id ? target : each);
    return arranged(
      layout,
      columnsOf(layout).map((column) => column.map(swapped)),
      id,
    );
  }
  const columns = columnsWithout(layout, id).flatMap((column) => {
    const row = column.indexOf(target);
    if (row < 0) return [column];
    if (side === 'left' || side === 'right') return side === 'left' ? [[id], column] : [column, [id]];
    return [column.toSpliced(side === 'above' ? row : row + 1, 0, id)];
  });
  return arranged(layout, columns, id);
}

/**
 * Focuses a panel. If it is not shown, it replaces the focused one or opens beside it. When `width` has no room for
 * another column, it goes at the foot of the shortest.
 */
export function withPanel(layout: Layout, id: string, beside: boolean, width: number): Layout {
  if (layout.panels.includes(id)) return { ...layout, focused: id };
  const target = layout.panels.find((each) => each === layout.focused) ?? layout.panels[0];
  if (!target) return arranged(layout, [[id]], id);
  if (!beside || layout.panels.length >= MAX_PANELS) return withPanelAt(layout, id, target, 'instead');
  const columns = columnsOf(layout);
  if ((columns.length + 1) * MIN_SIZES.horizontal <= width) return withPanelAt(layout, id, target, 'right');
  const shortest = columns.reduce((best, column) => (column.length <= best.length ? column : best));
  return withPanelAt(layout, id, shortest.at(-1) ?? target, 'below');
}

export function withoutPanel(layout: Layout, id: string): Layout {
  const index = layout.panels.indexOf(id);
  if (index < 0) return layout;
  const neighbour = layout.panels[index === 0 ? 1 : index - 1] ?? null;
  return arranged(layout, columnsWithout(layout, id), layout.focused === id ? neighbour : layout.focused);
}
