import { useState, type ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { hunkName } from '../../../shared/features/changes/model';
import { SKIP_WORDS, type ChangedFile } from '../../../shared/features/worktrees/model';
import { parseHunk } from '../../../shared/lib/hunks';
import { oneLine, plural, revealInvisible } from '../../../shared/lib/text';
import { cockpit, openForm, useField } from '../../data';
import { useShownChanges, type Reviewed } from '../../entities';
import { LineCounts } from '../../entities/files/FileDiffs';
import { diffKeyOf } from '../../entities/files/review';
import { FormDialog, ItemList, Section, TextField, VirtualList } from '../../ui';

/** A file, or one of its hunks, counted from 1. */
export interface Part {
  file: ChangedFile;
  hunk?: number;
}

// With its file's version, since the same number in another diff is another hunk.
const keyOf = ({ file, hunk }: Part): string => (hunk ? `${hunk} ${diffKeyOf(file)}` : `0 ${file.path}`);

/** The first line that each hunk adds, or else removes. A file with one hunk has no parts. */
function hunkLabels({ diff, change, conflicted }: ChangedFile): string[] {
  const starts = (diff ?? []).flatMap((line, index) => (parseHunk(line) ? index : []));
  if (starts.length < 2 || change !== 'edit' || conflicted) return [];
  return starts.map((start, index) => {
    const lines = diff?.slice(start + 1, starts[index + 1]) ?? [];
    const line = lines.find((each) => /^\+.*\S/.test(each)) ?? lines.find((each) => /^-.*\S/.test(each)) ?? '';
    return revealInvisible(oneLine(line.replace(/^./, '$& '), 120)) || 'Blank lines';
  });
}

const addsConflictMarkers = ({ diff }: ChangedFile): boolean =>
  ['+<<<<<<< ', '+>>>>>>> '].every((marker) => diff?.some((line) => line.startsWith(marker)));

function leavesOf(file: ChangedFile): Part[] {
  const labels = hunkLabels(file);
  return labels.length > 0 ? labels.map((_label, index) => ({ file, hunk: index + 1 })) : [{ file }];
}

function CommitDialog({
  reviewed,
  suggestion,
  only,
}: {
  reviewed: Reviewed;
  suggestion: string;
  only?: Part;
}): ReactElement {
  const [{ files, fingerprint }, act, changed] = useShownChanges(reviewed);
  const [message, setMessage] = useField('message', suggestion);
  const [ticks, setTicks] = useState<Record<string, boolean>>(only ? { [keyOf(only)]: true } : {});
  // What was too large to show is committed only when it is asked for.
  const isTicked = (part: Part): boolean =>
    ticks[keyOf(part)] ?? ticks[keyOf({ file: part.file })] ?? (!only && !part.file.skipped);
  function tick({ file, hunk }: Part, isOn: boolean): void {
    const parts = hunk
      ? leavesOf(file).map((each) => [keyOf(each), each.hunk === hunk ? isOn : isTicked(each)] as const)
      : leavesOf(file).map((each) => [keyOf(each), isOn] as const);
    // If the file changes, a choice of hunks no longer holds, and none of it is committed.
    setTicks({ ...ticks, ...Object.fromEntries(parts), [keyOf({ file })]: parts.every(([, each]) => each) });
  }

  const chosen = files
    .map((file) => ({ file, all: leavesOf(file), some: leavesOf(file).filter(isTicked) }))
    .filter(({ some }) => some.length > 0);
  const paths = chosen.flatMap(({ file, all, some }) => (some.length === all.length ? file.path : []));
  const hunks = chosen.flatMap(({ file, all, some }) =>
    some.length < all.length ? some.map(({ hunk = 0 }) => hunkName(file.path, hunk)) : [],
  );
  const marked = chosen.flatMap(({ file }) => (addsConflictMarkers(file) ? file.path : []));
  const parts = paths.length === files.length ? {} : { paths, hunks };
  const run = act(() =>
    cockpit.call('changes.commit', { session: reviewed.sessionId, message: message.trim(), fingerprint, ...parts }),
  );
  const rows = files.flatMap((file): Part[] => [{ file }, ...leavesOf(file).filter(({ hunk }) => hunk)]);

  function drawRow({ file, hunk }: Part): ReactElement {
    const leaves = hunk ? [{ file, hunk }] : leavesOf(file);
    const count = leaves.filter(isTicked).length;
    const isSome = count > 0 && count < leaves.length;
    return (
      <label className="commit-part" data-hunk={hunk !== undefined}>
        <input
          type="checkbox"
          ref={(box) => void (box && (box.indeterminate = isSome))}
          aria-label={hunk ? `Hunk ${hunk} of ${file.path}` : file.path}
          checked={count === leaves.length}
          onChange={({ target }) => tick({ file, hunk }, target.checked)}
        />
        <code className="truncate">{hunk ? hunkLabels(file)[hunk - 1] : revealInvisible(file.path)}</code>
        {!hunk &&
          (file.skipped ? (
            <small className="muted truncate">{SKIP_WORDS[file.skipped]}</small>
          ) : (
            <LineCounts {...file} />
          ))}
      </label>
    );
  }
  const disabled = !message.trim() || (chosen.length === 0 && files.length > 0);
  return (
    <FormDialog title="Commit" submit={{ label: 'Commit', busyLabel: 'Committing…', run, disabled }}>
      <TextField label="Message" rows={3} value={message} onChange={setMessage} autoFocus />
      <Section title={`${plural(chosen.length, 'file')} to commit`}>
        <VirtualList className="commit-parts" items={rows} keyOf={keyOf} rowHeight={26}>
          {drawRow}
        </VirtualList>
      </Section>
      <ItemList heading="Has conflict markers" items={marked} />
      {changed}
    </FormDialog>
  );
}

/** `fingerprint` is that of the diff on screen. If the files have changed since, the first try shows what has. */
export async function confirmCommit(sessionId: SessionId, fingerprint: string, only?: Part): Promise<void> {
  const [changes, { message }] = await Promise.all([
    cockpit.call('changes.show', { session: sessionId, scope: 'uncommitted' }),
    cockpit.call('changes.suggest', { session: sessionId, paths: only && [only.file.path] }),
  ]);
  // A long diff comes only on request, and without it the hunk could not be ticked.
  const files = changes.files.map((file) => (only && diffKeyOf(only.file) === diffKeyOf(file) ? only.file : file));
  const reviewed = { sessionId, changes: { ...changes, files, fingerprint }, scope: 'uncommitted' as const };
  return openForm(<CommitDialog reviewed={reviewed} suggestion={message} only={only} />, {
    owner: sessionId,
    name: 'commit',
  });
}
