import { posix } from 'node:path';
import type { ChangedFile, Changes } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { fingerprintOf } from '../../foundation/crypto/secrets';
import { changedFiles } from '../../foundation/git/changes';
import type { Git } from '../../foundation/git/git';
import { isSameEntry } from '../../foundation/git/objects';
import { withSnapshot, type DirtyPath, type Snapshot } from '../../foundation/git/snapshot';
import { baseTips, forkPoint, type Base } from './base';

type State = Pick<Changes, 'base' | 'head' | 'fingerprint'>;

/** All that decides what a commit, a merge, a push or an undo would take, and where to. */
export async function stateOf(git: Git, snapshot: Snapshot, from?: Base): Promise<State> {
  const { branch, tree, skipped, dirty } = snapshot;
  const head = snapshot.head ?? '';
  const base = from ? await forkPoint(git, from, head) : head;
  const paths = dirty.map(({ path, state }) => [path, state === 'conflicted']).sort();
  return { base, head, fingerprint: fingerprintOf(branch, base, head, tree, skipped, paths) };
}

export const currentState = (git: Git, from?: Base): Promise<State> =>
  withSnapshot(git, 'discard', (snapshot) => stateOf(git, snapshot, from));

/** Throws unless `seen`, if there is one, is this fingerprint. */
export function requireFingerprint(fingerprint: string, seen?: string): void {
  if (seen !== undefined && seen !== fingerprint)
    throw new CockpitError(
      'CHANGES_CHANGED',
      'The changes are no longer those that you saw. Look at them again first.',
    );
}

/** Throws unless the checkout is as it was when `showChanges` gave this fingerprint. Gives its HEAD. */
export async function requireShown(git: Git, from: Base | undefined, seen?: string): Promise<string> {
  const { head, fingerprint } = await currentState(git, from);
  requireFingerprint(fingerprint, seen);
  return head;
}

const withoutDiff = ({ path, committed }: DirtyPath): ChangedFile => ({
  ...{ path, change: committed ? 'edit' : 'create' },
  ...{ movedFrom: null, added: 0, removed: 0, diff: null },
});

/** Adds what the diff of a snapshot cannot tell: conflicts, and the files that the snapshot does not hold. */
function withStatus(diffed: ChangedFile[], { dirty, skipped }: Snapshot, isFromHead: boolean): ChangedFile[] {
  const files = new Map(diffed.map((file) => [file.path, file]));
  const movedAway = new Set(diffed.map(({ movedFrom }) => movedFrom));
  const reasons = new Map(skipped.map(({ path, why }) => [path, why]));
  for (const entry of dirty) {
    const { path, state, staged, committed } = entry;
    const [file, why] = [files.get(path), reasons.get(path)];
    const conflicted = state === 'conflicted' && { conflicted: true };
    if (why) files.set(path, { ...withoutDiff(entry), skipped: why, ...conflicted });
    else if (conflicted) files.set(path, { ...(file ?? withoutDiff(entry)), ...conflicted });
    else if (isFromHead && !file && !movedAway.has(path) && !isSameEntry(staged, committed))
      files.set(path, { ...withoutDiff(entry), stagedOnly: true });
  }
  return [...files.values()];
}

/** What differs between a commit and a snapshot. With `paths`, only within those. */
export async function filesSince(
  git: Git,
  start: string,
  snapshot: Snapshot,
  paths: string[] = [],
): Promise<ChangedFile[]> {
  const files = withStatus(await changedFiles(git, start, snapshot.tree, paths), snapshot, start === snapshot.head);
  return files.filter(({ path }) => paths.length === 0 || paths.some((each) => isAtOrUnder(path, each)));
}

export const isAtOrUnder = (path: string, given: string): boolean => {
  const folder = posix.normalize(`${given}/`);
  return folder === './' || `${path}/`.startsWith(folder);
};

/** The commits up to `fork` that no remote has. None for a base that is on no remote at all. */
async function unpushedUnder(git: Git, from: Base, fork: string): Promise<string[]> {
  const { fetched } = await baseTips(git, from);
  return fetched && fetched !== fork ? git.log(fork, '--not', '--remotes') : [];
}

export interface ChangesView {
  /** By default `branch`, which outside a worktree is the same. */
  scope?: 'branch' | 'uncommitted';
  paths?: string[];
}

export function showChanges(git: Git, from?: Base, { scope, paths }: ChangesView = {}): Promise<Changes> {
  return withSnapshot(git, 'discard', async (snapshot, reader) => {
    const state = await stateOf(git, snapshot, from);
    const start = scope === 'uncommitted' ? state.head : state.base;
    const [files, commits, unpushedBase] = await Promise.all([
      filesSince(reader, start, snapshot, paths),
      state.base === state.head ? [] : git.log(`${state.base}..${state.head}`),
      from && state.base !== state.head ? unpushedUnder(git, from, state.base) : [],
    ]);
    const uncommittedFiles = snapshot.dirty.map(({ path }) => path);
    return {
      root: git.cwd,
      ...state,
      commits,
      unpushedBase,
      uncommitted: uncommittedFiles.length,
      uncommittedFiles,
      files,
    };
  });
}
