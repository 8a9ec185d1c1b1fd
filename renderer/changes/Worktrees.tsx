import { GitBranch } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import * as z from 'zod';
import type { Workspace } from '../../shared/features/workspaces/model';
import type { Worktree } from '../../shared/features/worktrees/model';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { sendDraft, setDraft, useDraft } from '../drafts/store';
import { changesAction } from '../sessions/actions';
import { ListRow } from '../ui/ListRow';
import { TextField } from '../ui/TextField';
import { displayPath } from '../ui/paths';
import { useWork } from '../ui/use-work';
import { confirmRemove } from './dialogs';
import './changes.css';

function WorktreeRow({ worktree }: { worktree: Worktree }): ReactElement {
  const { id, branch, state, problem, path } = worktree;
  const session = useCockpit(({ sessions }) => Object.values(sessions).findLast((each) => each.worktree?.id === id));
  return (
    <ListRow
      icon={GitBranch}
      title={branch}
      detail={
        problem ? (
          <span className="error">{problem}</span>
        ) : state === 'preparing' ? (
          'Being set up…'
        ) : (
          (session?.title ?? displayPath(path))
        )
      }
      actions={{ ...(session && { Changes: changesAction(session).run }), 'Remove…': () => confirmRemove(worktree) }}
    />
  );
}

function SetUp({ workspace }: { workspace: Workspace }): ReactElement {
  const draft = { owner: workspace.id, name: 'set-up command' };
  const setup = useDraft(draft, z.string()) ?? workspace.setup;
  const { failure, run } = useWork();
  return (
    <form
      className="field"
      onSubmit={(event) => {
        event.preventDefault();
        run(() =>
          sendDraft(draft, (key) => cockpit.call('workspace.configure', { workspace: workspace.id, setup }, key)),
        );
      }}
    >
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

export default function Worktrees({ workspace }: { workspace: Workspace }): ReactElement {
  const worktrees = Object.values(useCockpit((state) => state.worktrees)).filter(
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
        <ul className="options" aria-label="Worktrees">
          {worktrees.map((worktree) => (
            <WorktreeRow key={worktree.id} worktree={worktree} />
          ))}
        </ul>
      )}
      <SetUp workspace={workspace} />
    </>
  );
}
