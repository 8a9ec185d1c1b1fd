import { join } from 'node:path';
import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { mayExist } from '../../foundation/files/files';
import { withPaths } from '../../foundation/git/commit';
import type { Git } from '../../foundation/git/git';
import { isSameEntry, literal, lookUp, MODES, treeChanges } from '../../foundation/git/objects';
import { MAX_FILE_BYTES, type Snapshot } from '../../foundation/git/snapshot';
import { pathIn } from '../checkpoints/checkouts';
import type { FileWrite } from '../checkpoints/disk';
import { newlyIgnored } from '../checkpoints/ignored';
import { planReverse, type Piece } from '../checkpoints/reverse';
import { pathsOf, type Chosen } from './selection';

export interface DiscardPlan {
  /** These can be put back. */
  writes: FileWrite[];
  /** What is staged of them was shown, and goes too. */
  unstaged: string[];
  /** No checkpoint can hold these, so git itself removes or restores them. */
  lost: { untracked: string[]; tracked: string[] };
}

/** Works out a discard, and changes nothing. What could not be put back must be among `confirmed`. */
export async function planDiscard(
  git: Git,
  snapshot: Snapshot,
  chosen: Chosen[],
  confirmed: string[],
): Promise<DiscardPlan> {
  const changes = new Map(
    (await treeChanges(git, snapshot.head ?? 'HEAD', snapshot.tree)).map((each) => [each.path, each]),
  );
  const dirty = new Map(snapshot.dirty.map((entry) => [entry.path, entry]));
  const committed = await lookUp(
    git,
    [...changes.values()].flatMap(({ before }) => before?.id ?? []),
  );
  const large = new Set(committed.flatMap((blob) => (blob && blob.size > MAX_FILE_BYTES ? blob.id : [])));
  // These show as deleted, so what is in them was not seen. They are only tracked again.
  const ignored = await newlyIgnored(git, [...changes.values()]);
  const pieces: Piece[] = [];
  const plan: DiscardPlan = { writes: [], unstaged: [], lost: { untracked: [], tracked: [] } };
  const unconfirmed = [];
  for (const { file, split } of chosen) {
    if (split) pieces.push({ path: file.path, before: split.others, after: split.whole });
    for (const entry of split ? [] : pathsOf(file).flatMap((path) => dirty.get(path) ?? [])) {
      const { path, staged, state } = entry;
      const change = changes.get(path);
      if ([entry.committed?.mode, change?.after?.mode].includes(MODES.submodule))
        throw new CockpitError(
          'NESTED_REPOSITORY',
          `Nothing was discarded. ${path} is a submodule: discard its changes there.`,
        );
      if (ignored.has(path)) {
        plan.unstaged.push(path);
        continue;
      }
      const isHeld = !file.skipped && !(file.stagedOnly && staged) && !large.has(change?.before?.id ?? '');
      if (isHeld) {
        if (change) pieces.push({ ...change, replaces: true });
        const isShown = !staged || isSameEntry(staged, entry.committed) || isSameEntry(staged, change?.after ?? null);
        if (state !== 'untracked' && isShown) plan.unstaged.push(path);
        continue;
      }
      plan.lost[state === 'untracked' ? 'untracked' : 'tracked'].push(path);
      const isConfirmed = confirmed.some((each) => join(pathIn(git, each), '.') === join(path, '.'));
      if (!isConfirmed && (file.stagedOnly || (await mayExist(join(git.cwd, path))))) unconfirmed.push(path);
    }
  }
  if (unconfirmed.length > 0)
    throw new CockpitError(
      'WOULD_LOSE_WORK',
      `Nothing was discarded. No checkpoint can hold these, so they could not be put back: ${listed(unconfirmed)}.\nTo lose them, name each with: --lose PATH`,
      { paths: unconfirmed },
    );
  return { ...plan, writes: await planReverse(git, pieces) };
}

/** The part of a discard that git does, once the writes are made. */
export async function finishDiscard(plain: Git, { unstaged, lost }: DiscardPlan): Promise<void> {
  const git = plain.withoutHooks();
  if (unstaged.length > 0) await withPaths(git, ['reset', '--quiet'], unstaged);
  if (lost.tracked.length > 0)
    await withPaths(git, ['restore', '--source=HEAD', '--staged', '--worktree'], lost.tracked);
  // Twice forced, it also takes a repository. Ignored files stay.
  for (const path of lost.untracked) await git.run(['clean', '--quiet', '-ffd', '--', literal(path)]);
}
