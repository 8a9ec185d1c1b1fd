import type { ReactElement } from 'react';
import type { Losses, Worktree } from '../../../shared/features/worktrees/model';
import { cockpit } from '../../data';
import { FormDialog, openDialog, useShown } from '../../ui';
import { EndingSessions, LossLists } from './Consequences';
import { closeViewsOf } from './sessions';

export const WHAT_GOES: Record<Worktree['owns'], string> = {
  'folder-and-branch': 'Its folder and its branch are deleted.',
  folder: 'Its folder is deleted. The branch was yours before, and stays.',
  nothing: 'Wheelhouse forgets it. You made its folder and its branch, so both stay.',
};

function RemoveDialog({ worktree }: { worktree: Worktree & { losses: Losses | null } }): ReactElement {
  const { id, owns } = worktree;
  const [{ branch, problem, losses }, act] = useShown(worktree, () => cockpit.call('worktree.show', { worktree: id }));
  const remove = (how: { discard?: string; keepFiles?: boolean }): (() => Promise<unknown>) =>
    act(() => cockpit.call('worktree.remove', { worktree: id, stop: true, ...how }).then(() => closeViewsOf(id)));
  const forget = { label: 'Forget it, keep its files', run: remove({ keepFiles: true }) };
  const title = `Remove ${branch}?`;
  if (!losses?.fingerprint)
    return (
      <FormDialog title={title} submit={losses ? { label: 'Remove', busyLabel: 'Removing…', run: remove({}) } : forget}>
        <p className="muted">{losses ? `${WHAT_GOES[owns]} No work is lost.` : problem}</p>
        <EndingSessions id={id} />
      </FormDialog>
    );
  return (
    <FormDialog
      title={title}
      alternative={forget}
      submit={{ label: 'Lose this work', danger: true, run: remove({ discard: losses.fingerprint }) }}
    >
      <p className="muted">{WHAT_GOES[owns]} What is listed here would be lost for good.</p>
      <LossLists losses={losses} />
      <EndingSessions id={id} />
    </FormDialog>
  );
}

export async function confirmRemove({ id }: Worktree): Promise<void> {
  void openDialog(<RemoveDialog worktree={await cockpit.call('worktree.show', { worktree: id })} />);
}
