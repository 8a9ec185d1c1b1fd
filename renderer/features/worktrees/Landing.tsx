import type { ReactElement, ReactNode } from 'react';
import { hostOf } from '../../../shared/contract/ids';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { plural } from '../../../shared/lib/text';
import type { Slots } from '../../app';
import { cockpit } from '../../data';
import { useShownChanges, withHost, type Reviewed } from '../../entities';
import { FormDialog, ItemList, openDialog, showToast } from '../../ui';

interface BranchProps {
  worktree: Worktree;
  reviewed: Reviewed;
}

function MergeDialog({ worktree: { id, branch, baseBranch }, reviewed }: BranchProps): ReactElement {
  const [{ commits, fingerprint }, act, changed] = useShownChanges(reviewed);
  const run = act(async () => {
    await cockpit.call('worktree.merge', { worktree: id, fingerprint });
    showToast('note', `Merged into ${baseBranch}.`);
  });
  return (
    <FormDialog
      title={`${withHost(`Merge into ${baseBranch}`, { host: hostOf(id) })}?`}
      submit={{ label: 'Merge', busyLabel: 'Merging…', run }}
    >
      <ItemList heading={`${plural(commits.length, 'commit')} of ${branch}`} items={commits} />
      {changed}
      <p className="muted">If files conflict, or {baseBranch} has uncommitted changes, nothing is changed.</p>
    </FormDialog>
  );
}

const confirmMerge = (worktree: Worktree, reviewed: Reviewed): Promise<void> =>
  openDialog(<MergeDialog worktree={worktree} reviewed={reviewed} />);

export function Landing({ worktree, reviewed, button }: Slots['changes.landing']): ReactNode {
  const { commits, uncommitted } = reviewed.changes;
  const isMergeable = worktree.baseBranch && commits.length > 0 && uncommitted === 0;
  return isMergeable && button(`Merge into ${worktree.baseBranch}…`, () => confirmMerge(worktree, reviewed), true);
}
