import { ChevronDown, ChevronRight } from 'lucide-react';
import { Fragment, memo, useMemo, useState, type ReactElement, type ReactNode } from 'react';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { revealInvisible } from '../../../shared/lib/text';
import { Highlighted, moveFocusWithArrows } from '../../ui';
import { numberLines, type NumberedLine } from './number-lines';
import './file-diffs.css';

// Later files start folded, so that a large change opens at once.
const UNFOLDED_LINES = 1_500;
const SIGNS = { added: '+', removed: '−', same: '', gap: '' };
const WORDS = { create: 'new', delete: 'deleted', edit: null };

/** Without these, lines take no comments. */
interface Commenting {
  onComment?: (path: string, line: NumberedLine) => void;
  commentOn?: (path: string, line: NumberedLine) => ReactNode;
}

type LineProps = NumberedLine & Pick<Commenting, 'onComment'> & { path: string; isFirst: boolean };

const Line = memo(function Line({ path, onComment, kind, text, line, isFirst }: LineProps): ReactElement {
  if (kind === 'gap')
    return (
      <div className="numbered-line" data-kind="gap">
        <code>{revealInvisible(text)}</code>
      </div>
    );

  return (
    <div className="numbered-line" data-kind={kind}>
      <button
        className="line-number"
        disabled={!onComment}
        tabIndex={isFirst ? 0 : -1}
        aria-label={`Comment on ${kind === 'removed' ? 'removed ' : ''}line ${line}`}
        onClick={() => onComment?.(path, { kind, text, line })}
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

function FileDiff({
  file,
  startsOpen,
  onComment,
  commentOn,
}: Commenting & { file: ChangedFile; startsOpen: boolean }): ReactElement {
  const { path, movedFrom, change, added, removed, diff } = file;
  const lines = useMemo(() => numberLines(diff ?? []), [diff]);
  const [open, setOpen] = useState(() => startsOpen || lines.some((line) => Boolean(commentOn?.(path, line))));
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
          {lines.map((line, index) => (
            <Fragment key={index}>
              {index + line.text.length > 0 && (
                <Line {...line} path={path} onComment={onComment} isFirst={index === 1} />
              )}
              {commentOn?.(path, line)}
            </Fragment>
          ))}
        </div>
      )}
    </section>
  );
}

export function FileDiffs({ files, ...commenting }: Commenting & { files: ChangedFile[] }): ReactElement[] {
  const shown: ReactElement[] = [];
  let lines = 0;
  for (const file of files) {
    lines += (file.diff?.length ?? 0) + 2;
    shown.push(<FileDiff key={file.path} file={file} {...commenting} startsOpen={lines <= UNFOLDED_LINES} />);
  }
  return shown;
}
