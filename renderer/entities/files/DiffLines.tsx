import { CornerDownLeft, UnfoldVertical } from 'lucide-react';
import { Fragment, memo, useCallback, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { plural, revealInvisible } from '../../../shared/lib/text';
import { Button, Highlighted, moveFocusWithArrows } from '../../ui';
import { changedWords, sideBySide, type DiffGap, type DiffLine, type DiffRow, type SplitRow } from './diff-rows';
import type { Note, Review } from './review';

export const LINE_HEIGHT = 20;
const CHUNK_ROWS = 60;
const SIGNS = { added: '+', removed: '−', same: '' };
const CONFLICT_MARK = /^(?:<{7}|\|{7}|={7}|>{7})(?: |$)/;

interface LineProps extends Pick<Review, 'onComment' | 'onBlame'> {
  file: ChangedFile;
  row: DiffLine;
  /** On the left of a split diff, an unchanged line has its old number. */
  isOld?: boolean;
  isTabStop: boolean;
}

const Line = memo(function Line({ file, row, isOld, isTabStop, onComment, onBlame }: LineProps): ReactElement {
  const { kind, text, line } = row;
  const { path } = file;
  const name = `${kind === 'removed' ? 'removed ' : ''}line ${line}`;
  const words = revealInvisible(text) === text ? changedWords(row) : null;
  return (
    <div className="numbered-line" data-kind={file.conflicted && CONFLICT_MARK.test(text) ? 'conflict' : kind}>
      {isOld && kind === 'same' ? (
        <span className="old-number">{row.baseLine}</span>
      ) : (
        <button
          className="line-number"
          disabled={!onComment && !onBlame}
          tabIndex={isTabStop ? 0 : -1}
          aria-label={`Comment on ${name}`}
          onClick={() => onComment?.(path, row)}
          onKeyDown={({ key }) => key === 'w' && kind !== 'same' && onBlame?.(path, row)}
        >
          {line}
        </button>
      )}
      {onBlame && kind !== 'same' ? (
        <button
          className={`sign ${kind}`}
          tabIndex={-1}
          title="Who changed this? (W)"
          aria-label={`Who changed ${name}`}
          onClick={() => onBlame(path, row)}
        >
          {SIGNS[kind]}
        </button>
      ) : (
        <span className={`sign ${kind}`}>{SIGNS[kind]}</span>
      )}
      <code>
        {words && (
          <span className="word-marks" aria-hidden>
            {words.map((word, index) => (
              <span key={index} data-text={word.text} data-changed={word.isChanged} />
            ))}
          </span>
        )}
        <Highlighted text={text} language={path.split(/[./]/).at(-1)?.toLowerCase()} />
        {row.endsWithoutBreak && kind !== 'same' && (
          <CornerDownLeft className="no-break" role="img" aria-label="No line break at the end" />
        )}
      </code>
    </div>
  );
});

interface Props {
  file: ChangedFile;
  rows: DiffRow[];
  isSplit: boolean;
  notes: Note[];
  review?: Review;
  /** Shows more of the unchanged lines in a gap. */
  expand?: (gap: number) => void;
}

function Gap({ gap, file, rows, review, expand }: Props & { gap: DiffGap }): ReactNode {
  const { index, isEnd, heading, hidden } = gap;
  const hasOthers = rows.some((row) => row.kind === 'gap' && !row.isEnd && row !== gap);
  const actions = (hasOthers && !isEnd && review?.actions(file, index + 1)) || [];
  const canExpand = expand && hidden !== 0;
  if (!canExpand && (isEnd || hidden === 0) && actions.length === 0) return null;
  return (
    <div className="diff-gap" role="group" aria-label={isEnd ? 'After the last hunk' : `Hunk ${index + 1}`}>
      {canExpand && (
        <button className="expand" title="Show more context" onClick={() => expand(index)}>
          <UnfoldVertical />
          {hidden === null ? 'More lines' : plural(hidden, 'more line')}
        </button>
      )}
      <code className="truncate">{revealInvisible(heading)}</code>
      {actions.map(({ label, run }) => (
        <Button key={label} look="quiet" run={run}>
          {label}
        </Button>
      ))}
    </div>
  );
}

/** Draws its rows only near the viewport, or while it has the focus. */
function Chunk({ count, children }: { count: number; children: () => ReactNode }): ReactElement {
  const [height, setHeight] = useState<number | null>(count * LINE_HEIGHT);
  const follow = useCallback((element: HTMLDivElement) => {
    const observer = new IntersectionObserver(
      (entries) => {
        const isNeeded = entries.at(-1)?.isIntersecting || element.contains(document.activeElement);
        setHeight(isNeeded ? null : element.offsetHeight);
      },
      { root: element.closest('.scrolls, .dialog'), rootMargin: '600px' },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={follow} style={{ height: height ?? undefined }}>
      {height === null && children()}
    </div>
  );
}

export function DiffLines(props: Props): ReactElement {
  const { file, rows, isSplit, notes, review } = props;
  const first = rows.find(({ kind }) => kind === 'added' || kind === 'removed');
  const line = (row: DiffLine | undefined, isOld = false): ReactElement =>
    row ? (
      <Line
        {...{ file, row, isOld }}
        isTabStop={row === first}
        onComment={review?.onComment}
        onBlame={review?.onBlame}
      />
    ) : (
      <div className="numbered-line" data-kind="none" />
    );
  const notesOn = (...lines: (DiffLine | undefined)[]): ReactNode =>
    notes.map(
      ({ key, isOn, draw }) => lines.some((each) => each && isOn(each)) && <Fragment key={key}>{draw(true)}</Fragment>,
    );

  function draw(row: DiffRow | SplitRow): ReactElement {
    if (row.kind === 'gap') return <Gap key={`gap ${row.index}`} {...props} gap={row} />;
    if (row.kind !== 'pair')
      return (
        <Fragment key={`${row.kind} ${row.line}`}>
          {line(row)}
          {notesOn(row)}
        </Fragment>
      );
    return (
      <Fragment key={`${row.left?.baseLine} ${row.right?.line}`}>
        <div className="line-pair">
          {line(row.left, true)}
          {line(row.right)}
        </div>
        {notesOn(row.left, row.right)}
      </Fragment>
    );
  }

  const all: (DiffRow | SplitRow)[] = isSplit && file.change === 'edit' ? sideBySide(rows) : rows;
  const chunks = Array.from({ length: Math.ceil(all.length / CHUNK_ROWS) }, (_each, index) =>
    all.slice(index * CHUNK_ROWS, (index + 1) * CHUNK_ROWS),
  );
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): unknown =>
    event.target instanceof HTMLButtonElement && moveFocusWithArrows(event, '.line-number');
  return (
    <div onKeyDown={onKeyDown}>
      {chunks[0]?.map(draw)}
      {chunks.slice(1).map((chunk, index) => (
        <Chunk key={index} count={chunk.length}>
          {() => chunk.map(draw)}
        </Chunk>
      ))}
    </div>
  );
}
