import { oneLine } from '../../lib/text';
import type { Item } from './conversation';

const LENGTH = 140;
const VERBS: Record<string, string> = {
  execute: 'Running',
  edit: 'Editing',
  read: 'Reading',
  search: 'Searching for',
  fetch: 'Fetching',
  subagent: 'Delegating:',
};

/** The start of a reply, without the marks of its Markdown. */
export const gistOf = (markdown: string): string =>
  oneLine(markdown.slice(0, 4 * LENGTH).replace(/^ *(#+|[>*-]|```.*) |\*\*|`/gm, ''), LENGTH);

/** What an agent is doing or last said. Empty just after a prompt, and undefined if these items do not tell. */
export function latestIn(items: Item[], cwd: string): string | undefined {
  for (const item of items.toReversed()) {
    if (item.type === 'prompt') return '';
    if (item.type === 'message') return gistOf(item.text);
    if (item.type !== 'tool' || !item.call.title) continue;
    const { kind = '', title } = item.call;
    const subject = title.startsWith(cwd) ? title.slice(cwd.length + 1) : title;
    return oneLine(Object.hasOwn(VERBS, kind) ? `${VERBS[kind]} ${subject}` : subject, LENGTH);
  }
  return undefined;
}
