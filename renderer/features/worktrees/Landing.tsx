import { GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';
import { isOpen } from '../../../shared/features/pull-requests/model';
import type { Slots } from '../../app';
import { cockpit, useReplica } from '../../data';
import { MenuButton } from '../../ui';
import { askToResolve, baseActions, confirmAbort, RESOLVE_LABEL, update, withoutCommands } from './actions';
import { Condition } from './Figures';
import { confirmMerge } from './MergeDialog';
import { confirmRemove } from './RemoveDialog';
import { useFollowed } from './use-followed';

const FOLLOW_MS = 4_000;

/** The next steps towards a worktree's base. */
export function Landing({ worktree, reviewed, button }: Slots['changes.landing']): ReactElement {
  const { id, baseBranch, status } = worktree;
  const { commits, uncommitted, fingerprint } = reviewed.changes;
  const isAtWork = useReplica(({ sessions }) => /working|waiting/.test(sessions[reviewed.sessionId]?.activity ?? ''));
  // An open pull request is merged on GitHub, once its checks and reviews allow.
  const isInReview = useReplica(({ pullRequests: { [id]: pull } }) => pull !== undefined && isOpen(pull));
  useFollowed(worktree, FOLLOW_MS, fingerprint);

  if (status?.operation) {
    const hasConflicts = status.conflicts.length > 0;
    return (
      <>
        <Condition worktree={worktree} />
        {button('Abort…', () => confirmAbort(worktree))}
        {button(
          'Continue',
          () => cockpit.call('worktree.continue', { worktree: id }).catch(withoutCommands),
          !hasConflicts,
        )}
        {hasConflicts && !isAtWork && button(RESOLVE_LABEL, () => askToResolve(worktree, reviewed.sessionId), true)}
      </>
    );
  }
  const isMerged = status?.merged && uncommitted === 0;
  const isMergeable = baseBranch && commits.length > 0 && uncommitted === 0 && !isMerged;
  const willConflict = Boolean(status?.conflicts.length);
  return (
    <>
      <Condition worktree={worktree} />
      {!isMerged &&
        Boolean(status?.behind) &&
        button(`Update from ${baseBranch}`, () => update(worktree), willConflict)}
      {isMergeable &&
        button(`Merge into ${baseBranch}…`, () => confirmMerge(worktree, reviewed), !willConflict && !isInReview)}
      {isMerged && button('Clean up…', () => confirmRemove(worktree), true)}
      <MenuButton label="Branch actions" icon={GitBranch} actions={() => baseActions(worktree)} />
    </>
  );
}
