import type { ReactElement } from 'react';
import type { Losses, Worktree } from '../../../shared/features/worktrees/model';
import { cockpit } from '../../data';
import { FormDialog, ItemList, openDialog, useShown } from '../../ui';

function RemoveDialog({ worktree }: { worktree: Worktree & { losses: Losses | null } }): ReactElement {
  const { id } = worktree;
  const [{ branch, problem, losses }, act] = useShown(worktree, () => cockpit.call('worktree.show', { worktree: id }));
  const remove = (how: { discard?: string; keepFiles?: boolean }): (() => Promise<unknown>) =>
    act(() => cockpit.call('worktree.remove', { worktree: id, ...how }));
  const forget = { label: 'Forget it, keep its files', run: remove({ keepFiles: true }) };
  const title = `Remove ${branch}?`;
  if (!losses)
    return (
      <FormDialog title={title} submit={forget}>
        <p className="muted">{problem}</p>
      </FormDialog>
    );
  if (!losses.fingerprint) {
    return (
      <FormDialog title={title} submit={{ label: 'Remove', run: remove({}) }}>
        <p className="muted">Its folder and branch go. Nothing is lost: all of its work is on another branch.</p>
      </FormDialog>
    );
  }
  return (
    <FormDialog
      title={title}
      alternative={forget}
      submit={{ label: 'Lose this work', danger: true, run: remove({ discard: losses.fingerprint }) }}
    >
      <p className="muted">This exists nowhere else, and would be lost for good.</p>
      <ItemList heading="Unmerged commits" items={losses.commits} />
      <ItemList heading="Uncommitted files" items={losses.uncommitted} />
      <ItemList heading="Ignored files" items={losses.ignored} />
    </FormDialog>
  );
}

export async function confirmRemove({ id }: Worktree): Promise<void> {
  return openDialog(<RemoveDialog worktree={await cockpit.call('worktree.show', { worktree: id })} />);
}
