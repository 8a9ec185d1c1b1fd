import { FolderGit2, GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Workspace } from '../../../shared/features/workspaces/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { plural, revealDisguises } from '../../../shared/lib/text';
import { menu, showSession } from '../../app';
import { cockpit, onEvents, useCommand, useReplica } from '../../data';
import { displayPath, StateIcon } from '../../entities';
import { ListRow, MenuButton, Section, useWork, VirtualList, type Action } from '../../ui';
import { confirmCleanUp } from './CleanUpDialog';
import { CommandField } from './CommandField';
import { Figures } from './Figures';
import { confirmRemove } from './RemoveDialog';
import { sessionsIn } from './sessions';
import { useFollowed } from './use-followed';

const FOLLOW_MS = 15_000;

function WorktreeRow({ worktree }: { worktree: Worktree }): ReactElement {
  const { id, branch, baseBranch, state, problem, path, host, status } = worktree;
  const sessions = sessionsIn(
    useReplica((replica) => replica.sessions),
    id,
  );
  const { failure, button } = useWork();
  useFollowed(worktree, FOLLOW_MS);
  const offered = (label: string): Action | undefined =>
    menu('worktree', worktree).find((each) => each.label === label);
  const next = status?.merged
    ? { label: 'Clean up…', run: () => confirmRemove(worktree) }
    : (offered('Changes') ?? offered('New session here…'));
  return (
    <div className="option worktree-row">
      <GitBranch />
      <span>
        <div className="row">
          <strong className="truncate" title={displayPath(path, host)}>
            {revealDisguises(branch)}
          </strong>
          {baseBranch && <small className="truncate">into {revealDisguises(baseBranch)}</small>}
          <Figures worktree={worktree} />
        </div>
        <div className="worktree-sessions">
          {sessions.map((session) => (
            <button key={session.id} className="chip" onClick={() => showSession(session.id)}>
              <StateIcon session={session} />
              <span className="truncate">{session.title}</span>
            </button>
          ))}
          {sessions.length === 0 && <small>{state === 'preparing' && !problem ? 'Being set up…' : 'No session'}</small>}
        </div>
        {problem && <small className="error">{problem}</small>}
        {failure}
      </span>
      {next && state === 'ready' && button(next.label, next.run)}
      <MenuButton label={`Actions for ${branch}`} actions={() => menu('worktree', worktree)} />
    </div>
  );
}

/** Those that the user made with git. */
function OwnWorktrees({ workspace: { id, host } }: { workspace: Workspace }): ReactElement | null {
  const { data = [] } = useCommand('worktree.discover', { workspace: id }, { staleAfter: onEvents('worktree.saved') });
  if (data.length === 0) return null;
  return (
    <Section title="Your other worktrees">
      <ul className="options">
        {data.map(({ path, branch }) => (
          <ListRow
            key={path}
            icon={FolderGit2}
            title={branch}
            detail={displayPath(path, host)}
            actions={{ Adopt: () => cockpit.at(host).call('worktree.adopt', { dir: path }) }}
          />
        ))}
      </ul>
    </Section>
  );
}

export default function WorktreesTab({ workspace }: { workspace: Workspace }): ReactElement {
  const worktrees = Object.values(useReplica((state) => state.worktrees)).filter(
    ({ workspaceId }) => workspaceId === workspace.id,
  );
  const { failure, button } = useWork();
  const merged = worktrees.filter(({ status }) => status?.merged).length;
  return (
    <>
      {worktrees.length === 0 ? (
        <p className="muted">
          {workspace.branch
            ? 'None yet. Turn on Worktree when you start a session.'
            : 'Worktrees need a git repository with a commit.'}
        </p>
      ) : (
        <div className="field">
          <div className="inline-form worktree-summary">
            <span className="muted">
              {plural(worktrees.length, 'worktree')}
              {merged > 0 && ` · ${merged} merged`}
            </span>
            {merged > 0 && button('Remove all merged…', () => confirmCleanUp(workspace))}
          </div>
          {failure}
          <VirtualList
            className="options"
            aria-label="Worktrees"
            items={worktrees}
            keyOf={({ id }) => id}
            rowHeight={61}
          >
            {(worktree) => <WorktreeRow worktree={worktree} />}
          </VirtualList>
        </div>
      )}
      <OwnWorktrees workspace={workspace} />
      <CommandField workspace={workspace} name="setup" />
      <CommandField workspace={workspace} name="runCommand" />
    </>
  );
}
