import type { historyCommands } from '../../../../shared/features/approvals/history';
import type { HandlersFor } from '../../../foundation/api/handlers';
import type { Clock } from '../../../foundation/clock/clock';
import type { SessionStore } from '../../sessions/session-store';
import { FORMATS } from './export';
import type { Filter, History } from './history';
import { statistics } from './statistics';

/** A part of an export ends with the record that takes it past this. */
const PART_LENGTH = 1_000_000;

export function historyHandlers(
  history: History,
  sessions: SessionStore,
  clock: Clock,
): HandlersFor<typeof historyCommands> {
  const filterFrom = ({ session, ...filter }: Omit<Filter, 'sessionId'> & { session?: string }): Filter => ({
    ...filter,
    sessionId: session === undefined ? undefined : sessions.select(session).id,
  });

  return {
    'approval.history': (input) => history.records(filterFrom(input), input.limit, input.before),
    'approval.stats': ({ days }) => statistics(history, days, clock.now()),
    'approval.export': async ({ format, after, ...filter }) => {
      const { head, line } = FORMATS[format];
      const name = `wheelhouse-history.${format}`;
      let text = after ? '' : head;
      for await (const { record, position } of history.wholeAfter(filterFrom(filter), after ?? 0)) {
        text += line(record);
        if (after !== undefined && text.length >= PART_LENGTH) return { name, text, next: position };
      }
      return { name, text };
    },
  };
}
