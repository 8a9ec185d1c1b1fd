import type { UseQueryResult } from '@tanstack/react-query';
import { useRef } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { Effect } from '../../../shared/features/checkpoints/model';
import type { ChangedFile, Changes } from '../../../shared/features/worktrees/model';
import type { OutputOf } from '../../../shared/protocol/commands';
import { cockpit, queryClient, useFetched, type StaleAfter } from '../../data';
import { readEffect } from '../../entities';
import type { Scope } from './store';

const MIN_PAUSE_MS = 1_500;
// A large repository is read less often, so that following it takes a tenth of the time at most.
const PAUSE_PER_READ = 9;

export const afterWork =
  (id: SessionId): StaleAfter =>
  (event) =>
    (event.type === 'changes.reversed' && event.sessionId === id) ||
    (event.type === 'turn.saved' && event.turn.sessionId === id && event.turn.state !== 'queued');

/** An update can begin or end anywhere, and its worktree's status is the first to tell. */
const afterUpdate =
  (id: SessionId): StaleAfter =>
  (event, { sessions, worktrees }) => {
    if (event.type !== 'worktree.saved' || event.worktree.id !== sessions[id]?.worktree?.id) return false;
    const [before, now] = [worktrees[event.worktree.id]?.status, event.worktree.status];
    return Boolean(before && now && (before.operation !== now.operation || before.behind !== now.behind));
  };

/** A session's whole branch. While the window is visible its fingerprint is polled, and the rest read when that changes. */
export function useChanges(session: SessionId): UseQueryResult<Changes> {
  const key = ['changes.show', session];
  const readMs = useRef(0);
  async function read(): Promise<Changes> {
    const started = performance.now();
    try {
      const last = queryClient.getQueryData<Changes>(key);
      const isSame = last && (await cockpit.call('changes.fingerprint', { session })).fingerprint === last.fingerprint;
      return isSame ? last : await cockpit.call('changes.show', { session });
    } finally {
      readMs.current = performance.now() - started;
    }
  }
  return useFetched(key, read, {
    refetchInterval: () => Math.max(MIN_PAUSE_MS, readMs.current * PAUSE_PER_READ),
    staleAfter: (...news) => afterWork(session)(...news) || afterUpdate(session)(...news),
  });
}

export type ChangingTurn = OutputOf<'changes.turns'>[number];

export const useChangingTurns = (session: SessionId, { fingerprint }: Changes): ChangingTurn[] | undefined =>
  useFetched(['changes.turns', session, fingerprint], () => cockpit.call('changes.turns', { session }), {
    staleAfter: afterWork(session),
  }).data;

/** The diff of one scope. */
export type Shown = { files: ChangedFile[]; fingerprint: string } & (
  { scope: 'branch' | 'uncommitted' } | ({ scope: 'turn'; turnId: string } & Effect)
);

export async function readShown(session: SessionId, scope: Exclude<Scope, 'latest'>, paths?: string[]): Promise<Shown> {
  if (scope === 'branch' || scope === 'uncommitted')
    return { ...(await cockpit.call('changes.show', { session, scope, paths })), scope };
  const turnId = scope.slice('turn '.length);
  return { ...(await readEffect({ kind: 'turn', id: turnId }, paths)), scope: 'turn', turnId };
}

type ShownQuery = Pick<UseQueryResult<Shown>, 'data' | 'error' | 'errorUpdateCount' | 'isPlaceholderData'>;

export function useScoped(session: SessionId, scope: Exclude<Scope, 'latest'>, changes: Changes): ShownQuery {
  const isAllUncommitted = changes.base === changes.head;
  const isKnown = scope === 'branch' || (scope === 'uncommitted' && isAllUncommitted);
  const query = useFetched(['scoped changes', session, scope, changes.fingerprint], () => readShown(session, scope), {
    enabled: !isKnown,
    staleAfter: isKnown ? undefined : afterWork(session),
    // While the same scope is read again it stays, but one scope never stands in for another.
    placeholderData: (last, from) => (from?.queryKey[2] === scope ? last : undefined),
  });
  if (!isKnown) return query;
  const data: Shown = { ...changes, scope: isAllUncommitted ? 'uncommitted' : 'branch' };
  return { data, error: null, errorUpdateCount: 0, isPlaceholderData: false };
}
