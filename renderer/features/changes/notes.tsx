import { Check, X } from 'lucide-react';
import { useCallback, useState, type ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { LineComment, SentComment } from '../../../shared/features/changes/model';
import { describeDecider, describeUnattributed } from '../../../shared/features/checkpoints/model';
import { revealDisguises, revealInvisible } from '../../../shared/lib/text';
import { cockpit, useFetched } from '../../data';
import { openRequest, openUndo } from '../../entities';
import type { DiffLine } from '../../entities/files/diff-rows';
import type { Note } from '../../entities/files/review';
import { IconButton, PlainText, useWork, WhenLoaded } from '../../ui';
import { CommentBox } from './CommentBox';
import { isOn, useComments } from './comments';
import { showChanges } from './store';
import type { Shown } from './use-changes';

/** Says which line a note is about, where it cannot stand under it. */
function Place({ path, line, quote }: LineComment): ReactElement {
  return <code className="note-place truncate">{revealInvisible(`${path}:${line}  ${quote.trim()}`)}</code>;
}

function Sent({ sessionId, comment }: { sessionId: SessionId; comment: SentComment }): ReactElement {
  const { id, path, line, text, isChanged } = comment;
  return (
    <div className="line-note" role="group" aria-label={`Sent comment on ${path}:${line}`}>
      <div>
        <PlainText text={text} />
      </div>
      <span className="chip" data-changed={isChanged}>
        {isChanged ? 'Line changed since' : 'Sent · line unchanged'}
      </span>
      <IconButton
        label="Resolve"
        icon={Check}
        run={() => cockpit.call('changes.resolve', { session: sessionId, ids: [id] })}
      />
    </div>
  );
}

interface BlameProps {
  sessionId: SessionId;
  path: string;
  line: DiffLine;
  scope: 'branch' | 'uncommitted';
  fingerprint: string;
  close: () => void;
}

function Blame({ sessionId, path, line: { kind, line }, scope, fingerprint, close }: BlameProps): ReactElement {
  const input = { session: sessionId, path, scope };
  const query = useFetched(['changes.blame', input, fingerprint], () => cockpit.call('changes.blame', input));
  const { button, failure } = useWork();
  return (
    <div className="line-note" role="group" aria-label="Who changed it">
      <WhenLoaded query={query} loadingText="Looking…">
        {(ranges) => {
          const range = ranges.find(
            ({ start, end, removed }) => removed === (kind === 'removed') && start <= line && line <= end,
          );
          const { turnId, prompt, approvalId, request, sessionId: author } = range ?? {};
          if (!range || !author) return <p>{describeUnattributed(range ?? { overlapped: false })}</p>;
          return (
            <div className="blame">
              {turnId && <p>{revealDisguises(`In the turn “${prompt}”`)}</p>}
              {request ? (
                <p>
                  <code>{request}</code> · {describeDecider(range)}
                </p>
              ) : (
                <p className="muted">{range.overlapped ? 'Two of its requests overlapped.' : 'Outside any request.'}</p>
              )}
              <p className="row">
                {turnId && button('Show the turn', () => showChanges(author, `turn ${turnId}`))}
                {approvalId && button('Show the request', () => openRequest(approvalId))}
                {approvalId && button('Undo the request…', () => openUndo({ kind: 'approval', id: approvalId }))}
                {failure}
              </p>
            </div>
          );
        }}
      </WhenLoaded>
      <IconButton label="Close" icon={X} run={close} />
    </div>
  );
}

/** All that stands between a diff's lines: comments being written, those that were sent, and one line's author. */
export function useNotes(
  sessionId: SessionId,
  shown: Shown,
): { notes: Note[]; onBlame?: (path: string, line: DiffLine) => void } {
  const { scope, fingerprint } = shown;
  const drafts = useComments(sessionId);
  const { data: sent = [] } = useFetched(
    ['changes.comments', sessionId, fingerprint],
    () => cockpit.call('changes.comments', { session: sessionId }),
    {
      staleAfter: (event) => event.type === 'comments.changed' && event.sessionId === sessionId,
    },
  );
  const [blamed, setBlamed] = useState<{ path: string; line: DiffLine } | null>(null);
  const onBlame = useCallback(
    (path: string, line: DiffLine) => setBlamed((last) => (last?.line === line ? null : { path, line })),
    [],
  );
  const placed = (comment: LineComment, body: ReactElement) =>
    function draw(isOnLine: boolean): ReactElement {
      return (
        <>
          {!isOnLine && <Place {...comment} />}
          {body}
        </>
      );
    };

  const notes: Note[] = [
    ...sent.map((comment): Note => ({
      ...{
        key: comment.id,
        path: comment.path,
        draw: placed(comment, <Sent sessionId={sessionId} comment={comment} />),
      },
      // A turn's diff has the lines as they were then.
      isOn:
        comment.removed || scope === 'turn'
          ? isOn(comment)
          : ({ kind, line }) => kind !== 'removed' && line === comment.line,
    })),
    ...drafts.map((comment): Note => ({
      ...{ key: `${comment.path} ${comment.line} ${comment.removed}`, path: comment.path, isOn: isOn(comment) },
      draw: placed(comment, <CommentBox sessionId={sessionId} comment={comment} />),
    })),
  ];
  if (scope === 'turn') return { notes };
  if (blamed) {
    const { path, line } = blamed;
    notes.unshift({
      ...{ key: 'blame', path },
      isOn: (row) => row.kind === line.kind && row.line === line.line && row.text === line.text,
      draw: (isOnLine) =>
        isOnLine && <Blame {...{ sessionId, path, line, scope, fingerprint }} close={() => setBlamed(null)} />,
    });
  }
  return { notes, onBlame };
}
