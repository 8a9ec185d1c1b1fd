import type { Session } from './model';

export type StateKind = 'starting' | 'running' | 'idle' | 'working' | 'waiting' | 'ended' | 'failed';

export const FAILURE_WORDS = { failed: 'Failed', limited: 'Limit reached', login: 'Needs login' };

/** A session's process and activity as the one word that people see. */
export function stateOf(session: Session): { kind: StateKind; word: string } {
  const { process, activity, exitCode, identity, stopped } = session;
  if (process === 'lost' && stopped) return { kind: 'ended', word: 'Released' };
  if (process === 'reaped') return { kind: 'ended', word: 'Asleep' };
  if (process === 'lost') return { kind: 'failed', word: 'Lost' };
  if (stopped) return { kind: 'ended', word: 'Stopped' };
  if (process === 'exited' && exitCode === null) return { kind: 'ended', word: 'Ended' };
  if (process === 'exited')
    return exitCode ? { kind: 'failed', word: `Exit ${exitCode}` } : { kind: 'ended', word: 'Exited' };
  if (activity === 'waiting') return { kind: 'waiting', word: 'Needs you' };
  if (activity === 'working') return { kind: 'working', word: 'Working' };
  if (session.failure) return { kind: 'failed', word: FAILURE_WORDS[session.failure.kind] };
  if (activity === 'idle') return { kind: 'idle', word: 'Idle' };
  const starting =
    process === 'starting' ||
    (identity.outcome === 'unconfirmed' && !session.adopted && !session.inShell && !session.background);
  return starting ? { kind: 'starting', word: 'Starting' } : { kind: 'running', word: 'Running' };
}
