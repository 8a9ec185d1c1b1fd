import { ArrowLeft, CircleCheck, RefreshCw, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Session } from '../../shared/features/sessions/model';
import type { Changes, Worktree } from '../../shared/features/worktrees/model';
import { plural, revealInvisible } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { sendDraft } from '../drafts/store';
import { HostLabel } from '../hosts/HostLabel';
import { showSession } from '../stage/store';
import { EmptyState } from '../ui/EmptyState';
import { IconButton } from '../ui/IconButton';
import { showToast } from '../ui/Toasts';
import { WhenLoaded } from '../ui/use-loaded';
import { useWork } from '../ui/use-work';
import { Branch } from '../workspaces/Branch';
import { CommentBox, FileDiffs, isOn } from './FileDiff';
import { confirmCommit, confirmMerge, confirmRemove, openPullRequest } from './dialogs';
import { changeComments, commentsDraft, useComments } from './drafts';
import { numbered } from './numbered';
import { useChanges } from './use-changes';

interface Props {
  session: Session;
  worktree: Worktree | undefined;
  changes: Changes;
}

function Actions({ session, worktree, changes, reload }: Props & { reload: () => void }): ReactElement {
  const { busy, failure, run } = useWork();
  const comments = useComments(session.id).filter(({ text }) => text.trim());
  const { uncommitted, commits, files, fingerprint } = changes;
  const reviewed = { sessionId: session.id, changes };
  const mergeable = worktree?.baseBranch && commits.length > 0 && uncommitted === 0;

  async function send(): Promise<void> {
    await sendDraft(commentsDraft(session.id), (key) =>
      cockpit.call('changes.comment', { session: session.id, comments }, key),
    );
    changeComments(session.id, (all) => all.filter((each) => !comments.includes(each)));
    showToast('note', `${plural(comments.length, 'comment')} sent to ${session.title}.`);
  }
  const button = (label: string, work: () => unknown, primary = false): ReactElement => (
    <button
      className={`button ${primary ? 'primary' : ''}`}
      aria-disabled={busy}
      onClick={() => run(() => Promise.resolve(work()).finally(reload))}
    >
      {label}
    </button>
  );

  return (
    <div className="notice">
      <span>
        {[
          plural(files.length, 'file'),
          worktree && plural(commits.length, 'commit'),
          uncommitted > 0 && `${uncommitted} uncommitted`,
        ]
          .filter(Boolean)
          .join(' · ')}
        {worktree?.pullRequest && (
          <>
            {' · '}
            <a href={worktree.pullRequest} target="_blank" rel="noreferrer">
              Pull request
            </a>
          </>
        )}
      </span>
      {comments.length > 0 && button(`Send ${plural(comments.length, 'comment')}`, send, true)}
      {uncommitted > 0 && button('Commit…', () => confirmCommit(reviewed))}
      {mergeable &&
        (worktree.pullRequest
          ? button('Push', () => cockpit.call('worktree.pr', { worktree: worktree.id, fingerprint }))
          : button('Pull request…', () => openPullRequest(worktree, reviewed)))}
      {mergeable &&
        button(`Merge into ${worktree.baseBranch}…`, () => confirmMerge(worktree, reviewed), comments.length === 0)}
      {failure}
    </div>
  );
}

function Files({ session, worktree, changes: { files } }: Props): ReactElement {
  const strays = useComments(session.id).filter(
    (comment) =>
      !numbered(files.find(({ path }) => path === comment.path)?.diff ?? []).some((line) =>
        isOn(comment.path, line)(comment),
      ),
  );
  return (
    <div className="scrolls file-diffs">
      {strays.map((comment) => (
        <section key={`${comment.path} ${comment.line} ${comment.removed}`} className="file-diff">
          <p className="muted">
            On a line that has changed since:{' '}
            <code>{revealInvisible(`${comment.path}:${comment.line} ${comment.quote}`)}</code>
          </p>
          <CommentBox sessionId={session.id} comment={comment} />
        </section>
      ))}
      {files.length === 0 && (
        <EmptyState icon={CircleCheck} title="No changes">
          <p>
            Nothing here differs from {worktree?.baseBranch ?? 'the last commit'}. What the agent changes will show
            here.
          </p>
        </EmptyState>
      )}
      <FileDiffs
        files={files}
        sessionId={session.actions.some(({ name }) => name === 'verify' || name === 'resume') ? session.id : undefined}
      />
    </div>
  );
}

export default function ChangesPage({ sessionId }: { sessionId: string }): ReactElement | null {
  const session = useCockpit((state) => state.sessions[sessionId]);
  const worktree = useCockpit((state) => state.worktrees[session?.worktree?.id ?? '']);
  const [reloads, setReloads] = useState(0);
  const reload = (): void => setReloads((count) => count + 1);
  // An agent that goes idle has likely changed something.
  const loaded = useChanges(sessionId, `${reloads} ${session?.activity} ${worktree?.id}`);
  if (!session) return <p className="page muted">That session was deleted.</p>;
  return (
    <section className="sheet" aria-label={`Changes of ${session.title}`}>
      <header className="bar">
        <IconButton label="Back to the session" icon={ArrowLeft} run={() => showSession(sessionId)} />
        <h2 className="truncate">Changes of {session.title}</h2>
        <HostLabel host={session.host} />
        <Branch name={worktree?.branch ?? null} />
        <div className="panel-buttons push-right">
          <IconButton label="Refresh" icon={RefreshCw} run={reload} />
          {worktree && <IconButton label="Remove the worktree…" icon={Trash2} run={() => confirmRemove(worktree)} />}
        </div>
      </header>
      <WhenLoaded loaded={loaded} meanwhile="Reading the changes…">
        {(changes) => (
          <>
            <Actions session={session} worktree={worktree} changes={changes} reload={reload} />
            <Files session={session} worktree={worktree} changes={changes} />
          </>
        )}
      </WhenLoaded>
    </section>
  );
}
