import type { LeftAloneReason } from '../../../shared/features/checkpoints/model';
import { isCoveredBy } from '../../foundation/git/snapshot';
import type { Span, Step } from './tables';

type Activity = Pick<Step, 'sessionId' | 'turnId' | 'requests' | 'doubt'>;

/** What each session with an open span in a checkout is doing. */
export function activitiesOf(open: Pick<Span, 'id' | 'sessionId' | 'kind' | 'paths'>[]): Activity[] {
  const sessions = [...new Set(open.map(({ sessionId }) => sessionId))].map((sessionId) => {
    const own = open.filter((span) => span.sessionId === sessionId);
    const requests = own.filter(({ kind }) => kind === 'request').map(({ id, paths }) => ({ id, paths }));
    const isWaiting = own.some(({ kind }) => kind === 'card');
    const turnId = own.findLast(({ kind }) => kind === 'turn')?.id ?? null;
    return { sessionId, turnId, requests, isWaiting, mayWrite: requests.length > 0 || !isWaiting };
  });
  const writers = sessions.filter(({ mayWrite }) => mayWrite);
  return (writers.length > 0 ? writers : sessions).map(({ sessionId, turnId, requests, isWaiting }) => ({
    ...{ sessionId, turnId, requests },
    doubt: writers.length > 1 ? 'overlap' : isWaiting ? 'waiting' : null,
  }));
}

export type Author =
  /** `requests` are those that may have made the change. Only a single one is known to have. */
  | { kind: 'session'; turnId: string | null; requests: string[] }
  | { kind: 'unknown'; why: LeftAloneReason; requests: string[] };

/** Who changed a path in a step. */
export function authorOf({ turnId, doubt, skipped, ...step }: Step, path: string): Author {
  const requests = step.requests.filter(({ paths }) => paths?.includes(path) ?? true).map(({ id }) => id);
  const why = skipped.find((each) => isCoveredBy(path, [each]))?.why;
  if (why) return { kind: 'unknown', why, requests };
  if (doubt === 'overlap' || (doubt === 'waiting' && requests.length === 0))
    return { kind: 'unknown', why: doubt, requests };
  return { kind: 'session', turnId, requests };
}
