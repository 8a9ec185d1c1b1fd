import type { historyCommands } from '../../../../shared/features/approvals/history';
import type { HandlersFor } from '../../../foundation/api/handlers';
import type { Clock } from '../../../foundation/clock/clock';
import type { SessionStore } from '../../sessions/session-store';
import { FORMATS } from './export';
import type { Filter, History } from './history';
import { statistics } from './statistics';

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
    'approval.export': async (input) => {
      const { head, line } = FORMATS[input.format];
      const lines: string[] = [];
      for await (const record of history.all(filterFrom(input))) lines.push(line(record));
      return { name: `wheelhouse-history.${input.format}`, text: head + lines.reverse().join('') };
    },
  };
}
