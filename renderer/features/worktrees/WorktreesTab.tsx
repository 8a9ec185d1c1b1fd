import { GitBranch } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import * as z from 'zod';
import type { Workspace } from '../../../shared/features/workspaces/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { menu } from '../../app';
import { cockpit, sendDraft, setDraft, useDraft, useReplica } from '../../data';
import { displayPath, latestSessionIn } from '../../entities';
import { ListRow, submits, TextField, useWork, VirtualList } from '../../ui';
import { Figures } from './Figures';
import { confirmRemove } from './RemoveDialog';

function WorktreeRow({ worktree }: { worktree: Worktree }): ReactElement {
  const { id, branch, state, problem, path } = worktree;
  const session = useReplica((replica) => latestSessionIn(replica, id));
  return (
    <ListRow
      as="div"
      icon={GitBranch}
      title={branch}
      detail={
        problem ? (
          <span className="error">{problem}</span>
        ) : state === 'preparing' ? (
          'Being set up…'
        ) : (
          <>
            {session?.title ?? displayPath(path)}
            <Figures worktree={worktree} />
          </>
        )
      }
      actions={{
        ...Object.fromEntries(menu('worktree', worktree).map(({ label, run }) => [label, run])),
        'Remove…': () => confirmRemove(worktree),
      }}
    />
  );
}

function SetUp({ workspace }: { workspace: Workspace }): ReactElement {
  const draft = { owner: workspace.id, name: 'set-up command' };
  const setup = useDraft(draft, z.string()) ?? workspace.setup;
  const { failure, run } = useWork();
  const save = (): unknown =>
    sendDraft(draft, (key) => cockpit.call('workspace.configure', { workspace: workspace.id, setup }, key));
  return (
    <form className="field" onSubmit={submits(() => run(save))}>
      <TextField
        label="Set-up command"
        placeholder={'npm ci && cp "$WHEELHOUSE_SOURCE/.env" .'}
        rows={2}
        value={setup}
        onChange={(text) => setDraft(draft, text)}
      />
      <div className="inline-form">
        <small className="muted">
          Your shell runs it in each new worktree, without asking, before the agent starts.
        </small>
        <button className="button push-right" disabled={setup.trim() === workspace.setup}>
          {setup.trim() === workspace.setup && workspace.setup ? 'Approved' : 'Approve'}
        </button>
      </div>
      {failure}
    </form>
  );
}

export default function WorktreesTab({ workspace }: { workspace: Workspace }): ReactElement {
  const worktrees = Object.values(useReplica((state) => state.worktrees)).filter(
    ({ workspaceId }) => workspaceId === workspace.id,
  );
  // Listing checks each for damage.
  useEffect(() => cockpit.notify('worktree.list', {}), []);
  return (
    <>
      {worktrees.length === 0 ? (
        <p className="muted">
          {workspace.branch
            ? 'None yet. Choose “Work in a new worktree” when you start a session.'
            : 'Worktrees need a git repository with a commit.'}
        </p>
      ) : (
        <VirtualList className="options" aria-label="Worktrees" items={worktrees} keyOf={({ id }) => id} rowHeight={53}>
          {(worktree) => <WorktreeRow worktree={worktree} />}
        </VirtualList>
      )}
      <SetUp workspace={workspace} />
    </>
  );
}
