import type { ReactElement } from 'react';
import type { Keeping, Result } from '../../../shared/features/comparisons/model';
import { describeLosses } from '../../../shared/features/worktrees/model';
import { listed, plural, revealInvisible } from '../../../shared/lib/text';
import { closePanelsOf, showSession } from '../../app';
import { cockpit, useReplica } from '../../data';
import { FormDialog, ListRow, openDialog, useShown } from '../../ui';

const plan = ({ session }: Result): Promise<Keeping> =>
  cockpit.call('compare.keep', { session: session.id, dryRun: true });

function KeepDialog({ kept, planned }: { kept: Result; planned: Keeping }): ReactElement {
  const [{ others, fingerprint }, act] = useShown(planned, () => plan(kept));
  const run = act(async () => {
    const done = await cockpit.call('compare.keep', { session: kept.session.id, discard: fingerprint ?? undefined });
    const gone = done.others.flatMap(({ worktreeId, removed }) => (removed ? worktreeId : []));
    for (const { id, worktree } of Object.values(useReplica.getState().sessions))
      if (worktree && gone.includes(worktree.id)) closePanelsOf(id);
    const problems = done.others.flatMap(({ branch, problem }) => (problem ? `${branch}: ${problem}` : []));
    if (problems.length > 0) throw new Error(problems.join('\n'));
    showSession(kept.session.id);
  });
  const label = `Keep it and remove ${plural(others.length, 'other')}`;
  return (
    <FormDialog
      title={`Keep the work of ${kept.label}?`}
      submit={{ label, busyLabel: 'Removing…', danger: fingerprint !== null, run }}
    >
      <p className="muted">These worktrees and their branches are removed. Their conversations stay in the archive.</p>
      <ul className="options going">
        {others.map(({ worktreeId, branch, sessions, losses }) => (
          <ListRow
            key={worktreeId}
            title={sessions.length > 0 ? listed(sessions) : branch}
            detail={
              losses
                ? revealInvisible(describeLosses(losses)) || 'It has changed nothing.'
                : 'Git cannot tell what it holds, so it stays.'
            }
          />
        ))}
      </ul>
    </FormDialog>
  );
}

export async function confirmKeep(kept: Result): Promise<void> {
  void openDialog(<KeepDialog kept={kept} planned={await plan(kept)} />);
}
