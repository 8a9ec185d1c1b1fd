import { GitCommitHorizontal, Undo2 } from 'lucide-react';
import { Fragment, useCallback, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import * as z from 'zod';
import { hunkName } from '../../../shared/features/changes/model';
import { canDo, type Session } from '../../../shared/features/sessions/model';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { setDraft, useDraft } from '../../data';
import type { DiffLine } from '../../entities/files/diff-rows';
import { FileDiffs } from '../../entities/files/FileDiffs';
import { diffKeyOf, type Review } from '../../entities/files/review';
import { useIsPhone, type Action } from '../../ui';
import { addComment } from './comments';
import { confirmCommit } from './CommitDialog';
import { discard } from './discard';
import { FileList } from './FileList';
import { useNotes } from './notes';
import { useDiffLayout } from './store';
import { readShown, type Shown } from './use-changes';

const MAX_VIEWED = 5_000;
const Viewed = z.array(z.string());

interface Props {
  session: Session;
  shown: Shown;
  reload: () => void;
  /** Stands above the diffs. */
  children: ReactNode;
}

/** Each scope has diffs of its own, and the panel holds the keyboard for them while they load. */
function keepKeyboard(diffs: HTMLDivElement): () => void {
  const panel = diffs.closest<HTMLElement>('.changes');
  if (document.activeElement === panel) diffs.focus();
  return () => {
    if (diffs.contains(document.activeElement)) panel?.focus();
  };
}

/** The list of changed files, and their diffs. */
export function Files({ session, shown, reload, children }: Props): ReactElement {
  const { id } = session;
  const { scope, fingerprint } = shown;
  const isPhone = useIsPhone();
  const isSplit = useDiffLayout((layout) => layout.isSplit) && !isPhone;
  const [target, setTarget] = useState<{ key: string }>();
  const [current, setCurrent] = useState<string>();
  const [loaded, setLoaded] = useState<Record<string, ChangedFile>>({});
  const viewedDraft = { owner: id, name: 'viewed files' };
  const viewed = new Set(useDraft(viewedDraft, Viewed));
  const { notes, onBlame } = useNotes(id, shown);
  const onComment = useCallback((path: string, line: DiffLine) => addComment(id, path, line), [id]);
  const files = shown.files.map((file) => loaded[diffKeyOf(file)] ?? file);

  function actions(file: ChangedFile, hunk?: number): Action[] {
    if (scope !== 'uncommitted' || file.conflicted || (hunk && file.change !== 'edit')) return [];
    const parts = hunk ? { hunks: [hunkName(file.path, hunk)] } : { paths: [file.path] };
    const what = hunk ? 'hunk' : 'this file';
    return [
      { label: `Discard ${what}`, icon: Undo2, run: () => discard(id, fingerprint, parts).finally(reload) },
      {
        label: `Commit ${what}…`,
        icon: GitCommitHorizontal,
        run: () => confirmCommit(id, fingerprint, { file, hunk }).finally(reload),
      },
    ];
  }
  const review: Review = {
    ...{ notes, actions, onBlame },
    onComment: canDo(session, 'verify') || canDo(session, 'resume') ? onComment : undefined,
    isViewed: (file) => viewed.has(diffKeyOf(file)),
    setViewed(file, isViewed) {
      const others = [...viewed].filter((mark) => mark !== diffKeyOf(file));
      setDraft(viewedDraft, isViewed ? [...others, diffKeyOf(file)].slice(-MAX_VIEWED) : others);
      // Its heading may be stuck at the top, far from where the file begins.
      if (isViewed && file.path === current) setTarget({ key: file.path });
    },
    async loadDiff(file) {
      const paths = [file.path, file.movedFrom ?? file.path];
      const [whole] = (await readShown(id, shown.scope === 'turn' ? `turn ${shown.turnId}` : shown.scope, paths)).files;
      if (!whole?.diff) throw new Error('That diff is too long to show at all.');
      setLoaded((all) => ({ ...all, [diffKeyOf(whole)]: whole }));
    },
  };

  function show(path: string | undefined): void {
    if (path === undefined) return;
    setTarget({ key: path });
    setCurrent(path);
  }
  function onKeyDown({ key, target: from, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
    if (from instanceof HTMLTextAreaElement || ctrlKey || metaKey || altKey) return;
    const index = Math.max(
      files.findIndex(({ path }) => path === current),
      0,
    );
    const file = files[index];
    if (key === 'v' && file) review.setViewed(file, !review.isViewed(file));
    if (key === 'j' || (key === 'v' && file && !review.isViewed(file))) show(files[index + 1]?.path);
    if (key === 'k') show(files[index - 1]?.path);
  }

  const paths = new Set(files.map(({ path }) => path));
  const elsewhere = notes.filter(({ path, key }) => !paths.has(path) && key !== 'blame');
  return (
    <div className="review" onKeyDown={onKeyDown}>
      {files.length > 1 && <FileList {...{ files, current, show }} isViewed={review.isViewed} />}
      <div ref={keepKeyboard} className="scrolls review-diffs" tabIndex={0} role="group" aria-label="Diff">
        {children}
        {elsewhere.length > 0 && (
          <section className="file-diff" aria-label="Comments on other files">
            {elsewhere.map(({ key, draw }) => (
              <Fragment key={key}>{draw(false)}</Fragment>
            ))}
          </section>
        )}
        <FileDiffs {...{ files, review, isSplit, target }} sessionId={id} onTopChange={setCurrent} />
      </div>
    </div>
  );
}
