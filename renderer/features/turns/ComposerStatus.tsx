import type { ReactElement } from 'react';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { FAILURE_WORDS } from '../../../shared/features/sessions/state';
import type { Turn } from '../../../shared/features/turns/model';
import { Slot } from '../../app';
import { retryActions, useAgent, useIsStale } from '../../entities';
import { openTurns, stateWord } from './TurnsDialog';

/** The one thing most worth saying about a session's turns. */
function summarise(turns: Turn[], { failure }: Session): { text: string; needsYou: boolean } {
  const stuck = turns.find(({ state }) => state === 'uncertain' || state === 'stalled');
  if (stuck) return { text: `${stateWord(stuck)}: ${stuck.reason}`, needsYou: true };
  const queued = turns.filter(({ state }) => state === 'queued');
  if (queued[0])
    return { text: [`${queued.length} queued`, queued[0].reason].filter(Boolean).join(': '), needsYou: false };
  if (!failure) return { text: 'Turns', needsYou: false };
  return { text: `${FAILURE_WORDS[failure.kind]}: ${failure.text}`, needsYou: true };
}

interface Props {
  session: Session;
  turns: Turn[];
  run: (work: () => unknown) => void;
}

/** The line under the message box. */
export function ComposerStatus({ session, turns, run }: Props): ReactElement {
  const stale = useIsStale(session.host);
  const agent = useAgent(session.agent, session.host);
  const summary = summarise(turns, session);
  const mode = session.mode === null ? 'Its own setting' : (agent?.modes[session.mode] ?? session.mode);
  return (
    <div className="composer-status">
      {isRunning(session) && !stale && <Slot name="composer.status" session={session} />}
      {isRunning(session) && session.shows === 'terminal' && (
        <span className="composer-mode truncate" title={`Permission mode: ${mode}`}>
          {mode}
        </span>
      )}
      <button
        className={`turn-summary truncate push-right ${summary.needsYou ? 'state-waiting' : ''}`}
        title={summary.text}
        onClick={() => void openTurns(session.id)}
      >
        {summary.text}
      </button>
      {turns.length === 0 &&
        retryActions(session).map((action) => (
          <button key={action.label} className="turn-retry" onClick={() => run(action.run)}>
            {action.label}
          </button>
        ))}
    </div>
  );
}
