import { revealDisguises } from '../../shared/lib/text';
import type { Records } from '../../shared/protocol/replica';

/** Keeps each record, and the table itself, as it is unless a title changes, so that nothing is drawn again. */
function revealed<Field extends string, Item extends Record<Field, string>>(
  items: Record<string, Item>,
  field: Field,
): Record<string, Item> {
  const changed = Object.entries(items).flatMap(([id, item]): [string, Item][] => {
    const text = revealDisguises(item[field]);
    return text === item[field] ? [] : [[id, { ...item, [field]: text }]];
  });
  return changed.length > 0 ? { ...items, ...Object.fromEntries(changed) } : items;
}

/** Titles show in dozens of places, so they are made safe once, as they enter the replica. */
export function withSafeTitles({ sessions, tasks, workspaces, ...others }: Partial<Records>): Partial<Records> {
  return {
    ...others,
    ...(sessions && { sessions: revealed(sessions, 'title') }),
    ...(tasks && { tasks: revealed(tasks, 'title') }),
    ...(workspaces && { workspaces: revealed(workspaces, 'name') }),
  };
}
