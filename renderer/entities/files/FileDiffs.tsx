import { ChevronDown, ChevronRight } from 'lucide-react';
import { Fragment, useMemo, useState, type ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { modeChangeOf, whyNoDiff } from '../../../shared/features/worktrees/print';
import { linesOf } from '../../../shared/lib/hunks';
import { revealInvisible } from '../../../shared/lib/text';
import { cockpit, useFetched } from '../../data';
import { Boundary, Button, IconButton, VirtualList } from '../../ui';
import { rowsOf } from './diff-rows';
import { DiffLines, LINE_HEIGHT } from './DiffLines';
import './file-diffs.css';
import { ImageDiff, imageTypeOf } from './ImageDiff';
import { diffKeyOf, type Review } from './review';

const HEADING_HEIGHT = 46;
const MORE_LINES = 40;
const WORDS = { create: 'new', delete: 'deleted', edit: null };

/** What the operator has opened in one version of a file. The list keeps it, since a file far away is not drawn. */
interface FileView {
  isOpen?: boolean;
  /** The lines of context that were asked for, by gap. */
  counts?: Record<number, number>;
}

interface Shared {
  /** The session whose repository has the files. Without it there are no images and no more context. */
  sessionId?: SessionId;
  isSplit?: boolean;
  review?: Review;
}

interface FileProps extends Shared {
  file: ChangedFile;
  view: FileView;
  change: (view: FileView) => void;
}

async function readLines(session: SessionId, blob: string): Promise<string[]> {
  const { base64 } = await cockpit.call('changes.content', { session, blob });
  return linesOf(new TextDecoder().decode(Uint8Array.from(atob(base64 ?? ''), (byte) => byte.charCodeAt(0))));
}

/** A folder's own path ends in a slash, which stays with its name. */
export function partsOfPath(path: string): { folder: string; name: string } {
  const cut = path.slice(0, -1).lastIndexOf('/') + 1;
  return { folder: path.slice(0, cut), name: path.slice(cut) };
}

export function LineCounts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>): ReactElement {
  return (
    <span className="line-counts">
      {added > 0 && <span className="added">+{added.toLocaleString()}</span>}
      {removed > 0 && <span className="removed">−{removed.toLocaleString()}</span>}
    </span>
  );
}

function Body({ file, view: { counts }, change, sessionId, isSplit = false, review }: FileProps): ReactElement {
  const { path, diff, blobs, added, removed } = file;
  const blob = blobs?.after ?? '';
  const { data: lines } = useFetched(['lines', blob], () => readLines(sessionId ?? '', blob), {
    enabled: counts !== undefined,
    placeholderData: undefined,
  });
  const rows = useMemo(() => rowsOf(diff ?? [], counts && lines && { counts, lines }), [diff, counts, lines]);
  const notes = review?.notes.filter((note) => note.path === path) ?? [];
  const astray = notes.filter(({ isOn }) => !rows.some((row) => row.kind !== 'gap' && isOn(row)));
  const isImage = sessionId && blobs && blobs.before !== blobs.after && imageTypeOf(path);
  const expand = (gap: number): void => change({ counts: { ...counts, [gap]: (counts?.[gap] ?? 0) + MORE_LINES } });
  return (
    <>
      {astray.map(({ key, draw }) => (
        <Fragment key={key}>{draw(false)}</Fragment>
      ))}
      {isImage && <ImageDiff file={file} sessionId={sessionId} />}
      {rows.length === 0 && !isImage && (
        <p className="row muted">
          {whyNoDiff(file)}
          {review && !diff && added + removed > 0 && <Button run={() => review.loadDiff(file)}>Show it anyway</Button>}
        </p>
      )}
      <DiffLines {...{ file, rows, isSplit, notes, review }} expand={sessionId && blob ? expand : undefined} />
    </>
  );
}

function FileDiff(props: FileProps & { isOpen: boolean }): ReactElement {
  const { file, isOpen, change, review } = props;
  const { path, movedFrom, conflicted } = file;
  const { folder, name } = partsOfPath(path);
  const word = conflicted ? 'conflict' : (WORDS[file.change] ?? modeChangeOf(file));
  return (
    <section className="file-diff" aria-label={path}>
      <header className="file-heading">
        <button aria-expanded={isOpen} title={path} onClick={() => change({ isOpen: !isOpen })}>
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <code className="file-path">
            <span className="truncate muted">
              {revealInvisible(`${movedFrom === null ? '' : `${movedFrom} → `}${folder}`)}
            </span>
            <span className="truncate">{revealInvisible(name)}</span>
          </code>
          {word && <span className={conflicted ? 'chip conflict' : 'chip'}>{word}</span>}
          <LineCounts {...file} />
        </button>
        {review?.actions(file).map((action) => (
          <IconButton key={action.label} {...action} />
        ))}
        {review && (
          <label className="viewed">
            <input
              type="checkbox"
              checked={review.isViewed(file)}
              onChange={({ target }) => {
                review.setViewed(file, target.checked);
                change({ isOpen: undefined });
              }}
            />
            Viewed
          </label>
        )}
      </header>
      {isOpen && (
        <Boundary name="This diff" resetKeys={[file]}>
          <Body {...props} />
        </Boundary>
      )}
    </section>
  );
}

interface Props extends Shared {
  files: ChangedFile[];
  /** Each new object scrolls to the file with that path. */
  target?: { key: string };
  onTopChange?: (path: string) => void;
}

/** Draws only the files and lines near the viewport. It scrolls with its nearest scrolling ancestor. */
export function FileDiffs({ files, target, onTopChange, ...shared }: Props): ReactElement {
  const [views, setViews] = useState<Record<string, FileView>>({});
  const isOpen = (file: ChangedFile): boolean => views[diffKeyOf(file)]?.isOpen ?? !shared.review?.isViewed(file);
  return (
    <VirtualList
      className="file-diffs"
      aria-label="Diffs"
      items={files}
      keyOf={({ path }) => path}
      rowHeight={(file) => HEADING_HEIGHT + (isOpen(file) ? (file.diff?.length || 2) * LINE_HEIGHT : 0)}
      overscan={2}
      {...{ target, onTopChange }}
    >
      {(file) => (
        <FileDiff
          {...shared}
          file={file}
          isOpen={isOpen(file)}
          view={views[diffKeyOf(file)] ?? {}}
          change={(view) => setViews((all) => ({ ...all, [diffKeyOf(file)]: { ...all[diffKeyOf(file)], ...view } }))}
        />
      )}
    </VirtualList>
  );
}
