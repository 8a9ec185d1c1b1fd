import type { ReactElement } from 'react';
import type { CleanUp } from '../../../shared/features/landing/feature';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { describeLosses } from '../../../shared/features/worktrees/model';
import { listed, plural, revealInvisible } from '../../../shared/lib/text';
import { cockpit } from '../../data';
import { FormDialog, ListRow, openDialog, showToast, useShown } from '../../ui';
import { closeViewsOf } from './sessions';

const plan = ({ id }: Workspace): Promise<CleanUp[]> =>
  cockpit.call('worktree.clean-up', { workspace: id, dryRun: true });

function Planned({ item: { branch, sessions, losses, problem } }: { item: CleanUp }): ReactElement {
  const ending = sessions.length > 0 ? `Stops and archives ${listed(sessions)}.` : 'It has no session.';
  const lost = !problem && losses?.fingerprint && `\nLost with it. ${describeLosses(losses)}`;
  const detail = (
    <>
      {problem ? `Kept. ${problem}` : revealInvisible(ending)}
      {lost && <span className="error">{revealInvisible(lost)}</span>}
    </>
  );
  return <ListRow title={branch} detail={detail} />;
}

function CleanUpDialog({ workspace, planned }: { workspace: Workspace; planned: CleanUp[] }): ReactElement {
  const [items, act] = useShown(planned, () => plan(workspace));
  const going = items.filter(({ problem }) => !problem);
  const discard = going.flatMap(({ losses }) => losses?.fingerprint ?? []);
  const run = act(async () => {
    const results = await cockpit.call('worktree.clean-up', { only: going.map((each) => each.worktreeId), discard });
    const removed = results.filter((each) => each.removed);
    for (const { worktreeId } of removed) closeViewsOf(worktreeId);
    if (removed.length > 0) showToast('note', `Removed ${plural(removed.length, 'worktree')}.`);
    const kept = results.flatMap(({ branch, problem }) => (problem ? `${branch}: ${problem}` : []));
    if (kept.length > 0) throw new Error(kept.join('\n'));
  });
  const label = `Remove ${plural(going.length, 'worktree')}`;
  return (
    <FormDialog
      title="Remove the merged worktrees?"
      submit={{ label, busyLabel: 'Removing…', danger: discard.length > 0, disabled: going.length === 0, run }}
    >
      <p className="muted">Their work is in their base. A folder or branch that was yours before stays.</p>
      <ul className="options">
        {items.map((item) => (
          <Planned key={item.worktreeId} item={item} />
        ))}
      </ul>
    </FormDialog>
  );
}

export async function confirmCleanUp(workspace: Workspace): Promise<void> {
  const planned = await plan(workspace);
  if (planned.length === 0) return showToast('note', 'No worktree is merged.');
  void openDialog(<CleanUpDialog workspace={workspace} planned={planned} />);
}
