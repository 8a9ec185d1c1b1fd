import { useMemo, type ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { Changes } from '../../../shared/features/worktrees/model';
import { cockpit } from '../../data';
import { ItemList, useShown } from '../../ui';

/** The changes that the operator is looking at. */
export interface Reviewed {
  sessionId: SessionId;
  changes: Changes;
  scope?: 'uncommitted';
}

function differingPaths(...states: [Changes, Changes]): string[] {
  const [before, after] = states.map(({ files }) => new Map(files.map((file) => [file.path, JSON.stringify(file)])));
  const paths = new Set(states.flatMap(({ files }) => files.map(({ path }) => path)));
  return [...paths].filter((path) => before?.get(path) !== after?.get(path));
}

/** As `useShown`, and with a list of the files that a refusal has shown to differ from those that were reviewed. */
export function useShownChanges({
  sessionId,
  changes,
  scope,
}: Reviewed): [...ReturnType<typeof useShown<Changes>>, ReactElement] {
  const [shown, act] = useShown(changes, () => cockpit.call('changes.show', { session: sessionId, scope }));
  const paths = useMemo(() => differingPaths(changes, shown), [changes, shown]);
  return [shown, act, <ItemList heading="Changed since you looked" items={paths} />];
}
