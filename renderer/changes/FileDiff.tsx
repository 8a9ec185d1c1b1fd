import { ChevronDown, ChevronRight, X } from 'lucide-react';
import { Fragment, memo, useMemo, useState, type ReactElement } from 'react';
import type { LineComment } from '../../shared/features/changes/feature';
import type { ChangedFile } from '../../shared/features/worktrees/model';
import { revealInvisible } from '../../shared/lib/text';
import { Highlighted } from '../text/Code';
import { IconButton } from '../ui/IconButton';
import { showToast } from '../ui/Toasts';
import { moveFocusWithArrows } from '../ui/arrow-keys';
import { changeComments, isAt, useComments } from './drafts';
import { numbered, type NumberedLine } from './numbered';
import './changes.css';

// Later files start folded, so that a large change opens at once.
const UNFOLDED_LINES = 1_500;
const SIGNS = { added: '+', removed: '−', same: '', gap: '' };
const WORDS = { create: 'new', delete: 'deleted', edit: null };

export function CommentBox({ sessionId, comment }: { sessionId: string; comment: LineComment }): ReactElement {
  const isThis = isAt(comment);
  const remove = (): void => changeComments(sessionId, (all) => all.filter((each) => !isThis(each)));
  function discard(): void {
    remove();
    const undo = (): void => changeComments(sessionId, (all) => [...all.filter((each) => !isThis(each)), comment]);
    if (comment.text.trim()) showToast('note', `The comment on line ${comment.line} was discarded.`, undo);
  }
  return (
    <div className="line-comment">
      <textarea
        className="input"
        aria-label={`Comment on ${comment.path}:${comment.line}`}
        placeholder="What should change here?"
        autoFocus={comment.text === '' && document.hasFocus()}
        value={comment.text}
        onChange={({ target }) =>
          changeComments(sessionId, (all) => all.map((each) => (isThis(each) ? { ...each, text: target.value } : each)))
        }
        onBlur={() => comment.text.trim() || remove()}
      />
      <IconButton label="Discard the comment" icon={X} run={discard} />
    </div>
  );
}

const Line = memo(function Line({
  path,
  sessionId,
  kind,
  text,
  line,
  isFirst,
}: NumberedLine & { path: string; sessionId?: string; isFirst: boolean }): ReactElement {
  if (kind === 'gap')
    return (
      <div className="numbered-line" data-kind="gap">
        <code>{revealInvisible(text)}</code>
      </div>
    );
  const comment = { path, line, removed: kind === 'removed', quote: text.slice(0, 2_000), text: '' };
  return (
    <div className="numbered-line" data-kind={kind}>
      <button
        className="line-number"
        disabled={!sessionId}
        tabIndex={isFirst ? 0 : -1}
        aria-label={`Comment on ${comment.removed ? 'removed ' : ''}line ${line}`}
        onClick={() => changeComments(sessionId ?? '', (all) => (all.some(isAt(comment)) ? all : [...all, comment]))}
      >
        {line}
      </button>
      <span className={kind}>{SIGNS[kind]}</span>
      <code>
        <Highlighted text={text} language={path.split(/[./]/).at(-1)?.toLowerCase()} />
      </code>
    </div>
  );
});

/** A comment stays with its line only while that line reads the same. */
export const isOn =
  (path: string, { kind, line, text }: NumberedLine) =>
  (comment: LineComment): boolean =>
    kind !== 'gap' &&
    isAt({ path, line, removed: kind === 'removed' })(comment) &&
    comment.quote === text.slice(0, 2_000);

function FileDiff({
  file,
  sessionId,
  startsOpen,
}: {
  file: ChangedFile;
  sessionId?: string;
  startsOpen: boolean;
}): ReactElement {
  const { path, movedFrom, change, added, removed, diff } = file;
  const comments = useComments(sessionId).filter((comment) => comment.path === path);
  const [open, setOpen] = useState(startsOpen || comments.length > 0);
  const lines = useMemo(() => numbered(diff ?? []), [diff]);
  return (
    <section className="file-diff" aria-label={path}>
      <button className="file-heading" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? <ChevronDown /> : <ChevronRight />}
        <code className="truncate">{revealInvisible(movedFrom === null ? path : `${movedFrom} → ${path}`)}</code>
        {WORDS[change] && <span className="chip">{WORDS[change]}</span>}
        <span className="push-right added">+{added}</span>
        <span className="removed">−{removed}</span>
      </button>
      {open && lines.length === 0 && (
        <p className="muted">
          {diff ? 'No line differs.' : added + removed > 0 ? 'Too large to show.' : 'A binary or very large file.'}
        </p>
      )}
      {open && (
        <div
          onKeyDown={(event) => event.target instanceof HTMLButtonElement && moveFocusWithArrows(event, '.line-number')}
        >
          {lines.map((line, index) => {
            const comment = comments.find(isOn(path, line));
            return (
              <Fragment key={index}>
                {index + line.text.length > 0 && (
                  <Line {...line} path={path} sessionId={sessionId} isFirst={index === 1} />
                )}
                {comment && sessionId && <CommentBox sessionId={sessionId} comment={comment} />}
              </Fragment>
            );
          })}
        </div>
      )}
    </section>
  );
}

/** With a session, its lines take comments. */
export function FileDiffs({ files, sessionId }: { files: ChangedFile[]; sessionId?: string }): ReactElement[] {
  const shown: ReactElement[] = [];
  let lines = 0;
  for (const file of files) {
    lines += (file.diff?.length ?? 0) + 2;
    shown.push(<FileDiff key={file.path} file={file} sessionId={sessionId} startsOpen={lines <= UNFOLDED_LINES} />);
  }
  return shown;
}
