import { countInWords } from '../../../shared/features/inbox/items';
import type { InboxItem } from '../../../shared/features/inbox/model';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import type { PushedMessage } from '../../../shared/protocol/messages';

// With these, a message stays within the 4 KB that ntfy takes, even at four bytes a character.
const LISTED = 5;
const LENGTHS = { title: 40, summary: 120 };

/** False only for a message that cannot have brought an item. */
export function mayBringItem(message: PushedMessage): boolean {
  if (message.type !== 'event' && message.type !== 'host-event')
    return message.type === 'host' && message.records !== undefined;
  const { event } = message;
  if (event.type === 'approval.saved') return event.approval.state === 'pending';
  if (event.type === 'session.saved') return event.session.dialog !== null;
  return event.type === 'task.saved' || event.type === 'outcome.raised';
}

/** Titles come from prompts, so without `details` they are left out as well. */
export function announcement(all: InboxItem[], details: InboxItem[]): string {
  const line = ({ title, summary }: InboxItem): string =>
    `${oneLine(revealInvisible(title), LENGTHS.title)}: ${oneLine(revealInvisible(summary), LENGTHS.summary)}`;
  return [`${countInWords(all)}.`, ...details.slice(0, LISTED).map(line)].join('\n');
}
