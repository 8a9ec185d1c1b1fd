import { ArrowLeft, CircleCheck, RefreshCw } from 'lucide-react';
import { useCallback, useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { canDo, type Session } from '../../../shared/features/sessions/model';
import type { Changes, Worktree } from '../../../shared/features/worktrees/model';
import { plural, revealInvisible } from '../../../shared/lib/text';
import { clearFocusRequest, showSession, Slot, type PanelProps } from '../../app';
import { cockpit, sendDraft, useReplica } from '../../data';
import { Branch, HostLabel } from '../../entities';
import { FileDiffs } from '../../entities/files/FileDiffs';
import { numberLines, type NumberedLine } from '../../entities/files/number-lines';
import { EmptyState, IconButton, showToast, useWork, WhenLoaded } from '../../ui';
import { CommentBox } from './CommentBox';
import { addComment, changeComments, commentsDraft, isOn, useComments } from './comments';
import { confirmCommit } from './dialogs';
import { useChanges } from './use-changes';

interface Props {
  session: Session;
  worktree: Worktree | undefined;
  changes: Changes;
}

function Actions({ session, worktree, changes, reload }: Props & { reload: () => void }): ReactElement {
  const { failure, button: plainButton } = useWork();
  const comments = useComments(session.id).filter(({ text }) => text.trim());
  const { uncommitted, commits, files } = changes;
  const reviewed = { sessionId: session.id, changes };

  async function send(): Promise<void> {
    await sendDraft(commentsDraft(session.id), (key) =>
      cockpit.call('changes.comment', { session: session.id, comments }, key),
    );
    changeComments(session.id, (all) => all.filter((each) => !comments.includes(each)));
    showToast('note', `${plural(comments.length, 'comment')} sent to ${session.title}.`);
  }
  const button: typeof plainButton = (label, work, primary) =>
    plainButton(label, () => Promise.resolve(work()).finally(reload), primary);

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
      </span>
      {comments.length > 0 && button(`Send ${plural(comments.length, 'comment')}`, send, true)}
      {uncommitted > 0 && button('Commit…', () => confirmCommit(reviewed))}
      {worktree && <Slot name="changes.landing" worktree={worktree} reviewed={reviewed} button={button} />}
      {failure}
    </div>
  );
}

function Files({ session, worktree, changes: { files } }: Props): ReactElement {
  const comments = useComments(session.id);
  const onComment = useCallback((path: string, line: NumberedLine) => addComment(session.id, path, line), [session.id]);
  function commentOn(path: string, line: NumberedLine): ReactNode {
    const comment = comments.find(isOn(path, line));
    return comment && <CommentBox sessionId={session.id} comment={comment} />;
  }
  const outdated = comments.filter(
    (comment) =>
      !numberLines(files.find(({ path }) => path === comment.path)?.diff ?? []).some((line) =>
        isOn(comment.path, line)(comment),
      ),
  );
  return (
    <div className="scrolls file-diffs">
      {outdated.map((comment) => (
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
        {...((canDo(session, 'verify') || canDo(session, 'resume')) && { onComment, commentOn })}
      />
    </div>
  );
}

const useWorktree = (session: Session): Worktree | undefined =>
  useReplica((state) => state.worktrees[session.worktree?.id ?? '']);

function Body({ session, query }: { session: Session; query: ReturnType<typeof useChanges> }): ReactElement {
  const worktree = useWorktree(session);
  return (
    <WhenLoaded query={query} loadingText="Reading the changes…">
      {(changes) => (
        <>
          <Actions session={session} worktree={worktree} changes={changes} reload={() => void query.refetch()} />
          <Files session={session} worktree={worktree} changes={changes} />
        </>
      )}
    </WhenLoaded>
  );
}

export function ChangesPanel({ session, wantsFocus }: PanelProps): ReactElement {
  const sheet = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!wantsFocus) return;
    sheet.current?.focus();
    clearFocusRequest();
  }, [wantsFocus]);
  return (
    <div ref={sheet} className="sheet" tabIndex={-1}>
      <Body session={session} query={useChanges(session)} />
    </div>
  );
}

function Sheet({ session }: { session: Session }): ReactElement {
  const worktree = useWorktree(session);
  const query = useChanges(session);
  return (
    <section className="sheet" aria-label={`Changes of ${session.title}`}>
      <header className="bar">
        <IconButton label="Back to the session" icon={ArrowLeft} run={() => showSession(session.id)} />
        <h2 className="truncate">Changes of {session.title}</h2>
        <HostLabel host={session.host} />
        <Branch name={worktree?.branch ?? null} />
        <div className="panel-buttons push-right">
          <IconButton label="Refresh" icon={RefreshCw} run={query.refetch} />
          {worktree && <Slot name="worktree.buttons" worktree={worktree} />}
        </div>
      </header>
      <Body session={session} query={query} />
    </section>
  );
}

export function ChangesPage({ sessionId }: { sessionId: SessionId }): ReactElement {
  const session = useReplica((state) => state.sessions[sessionId]);
  return session ? (
    <Sheet key={sessionId} session={session} />
  ) : (
    <p className="page muted">That session was deleted.</p>
  );
}
