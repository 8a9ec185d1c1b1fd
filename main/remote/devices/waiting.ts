import { needIdOf, boardStatusOf } from '../../../shared/features/tasks/state';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import type { PushedMessage } from '../../../shared/protocol/messages';
import type { HostRecords } from '../../../shared/protocol/replica';

// With these, a message stays within the 4 KB that ntfy takes, even at four bytes a character.
const LISTED = 5;
const LENGTHS = { who: 40, what: 120 };

/** A card of the queue. */
export interface Waiting {
  key: string;
  who: string;
  what: string;
}

export function waitingIn({ approvals, sessions, tasks }: HostRecords): Waiting[] {
  const titles = new Map(sessions.map(({ id, title }) => [id, title]));
  return [
    ...approvals
      .filter(({ state, setAside }) => state === 'pending' && !setAside)
      .map(({ id, sessionId, summary }) => ({ key: id, who: titles.get(sessionId) ?? '', what: summary })),
    ...sessions.flatMap(({ id, title, dialog, waitingSince }) =>
      dialog === null ? [] : { key: `${id} ${waitingSince}`, who: title, what: dialog },
    ),
    ...tasks.flatMap((task) => {
      const key = needIdOf(task);
      return key ? { key, who: task.title, what: boardStatusOf(task).word } : [];
    }),
  ];
}

/** False only for a message that cannot have brought a card. */
export function mayBringCard(message: PushedMessage): boolean {
  if (message.type !== 'event' && message.type !== 'host-event')
    return message.type === 'host' && message.records !== undefined;
  const { event } = message;
  if (event.type === 'approval.saved') return event.approval.state === 'pending';
  return event.type === 'session.saved' ? event.session.dialog !== null : event.type === 'task.saved';
}

/** Titles come from prompts, so without `details` they are left out as well. */
export function announcement(total: number, details: Waiting[]): string {
  const line = ({ who, what }: Waiting): string =>
    `${oneLine(revealInvisible(who), LENGTHS.who)}: ${oneLine(revealInvisible(what), LENGTHS.what)}`;
  const count = total === 1 ? '1 request is waiting.' : `${total} requests are waiting.`;
  return [count, ...details.slice(0, LISTED).map(line)].join('\n');
}
