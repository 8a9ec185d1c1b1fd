import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { checkoutOf } from './checkout';
import { withNewMarkers } from './conflict-markers';
import type { Git } from './git';
import { inTheWayOf } from './in-the-way';
import { unfinishedIn, whereRebased } from './unfinished';

/** The tree that merging two commits would give. It touches no branch, index or file. Needs git 2.38. */
export async function mergeTrees(
  git: Git,
  ours: string,
  theirs: string,
): Promise<{ tree: string } | { conflicts: string[] }> {
  const args = ['merge-tree', '--write-tree', '--name-only', '-z', ours, theirs];
  const { code, output } = await git.runExpecting(args, [1]);
  // After the tree come the files that conflict, then an empty entry and the messages.
  const [tree = '', ...rest] = output.split('\0');
  return code === 0 ? { tree } : { conflicts: rest.slice(0, rest.indexOf('')) };
}

const settingOf = async (git: Git, name: string): Promise<string> =>
  (await git.runExpecting(['config', '--type=bool-or-str', name], [1])).output;

export async function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const signs = (await settingOf(git, 'commit.gpgSign')) === 'true' ? ['-S'] : [];
  const text = message.replaceAll('\0', '');
  return git.run(['commit-tree', ...signs, ...parents.flatMap((parent) => ['-p', parent]), '-m', text, tree]);
}

/** A commit with the files of `content` and another history. It is only for asking git a question. */
export const standIn = (git: Git, content: string, ...parents: string[]): Promise<string> =>
  git
    .with('user.name=Wheelhouse', 'user.email=wheelhouse@localhost')
    .run(['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), '-m', 'Stand-in', `${content}^{tree}`]);

type Combined = { commit: string } | { conflicts: string[] };

/** A commit that holds both, or the files that conflict. It touches no branch, index or file. */
export async function combine(git: Git, ours: string, theirs: string, message: string): Promise<Combined> {
  if (await git.contains(ours, theirs)) return { commit: ours };
  if (await git.contains(theirs, ours)) return { commit: theirs };
  const merged = await mergeTrees(git, ours, theirs);
  return 'tree' in merged ? { commit: await commitTree(git, merged.tree, [ours, theirs], message) } : merged;
}

/** Runs a write to a checkout's files so that an agent at work there is not taken for its author. */
export type AsOurs = <Result>(checkout: Git, write: () => Promise<Result>) => Promise<Result>;

export interface MergeRequest {
  /** The branch to merge into. */
  branch: string;
  /** Where to make that branch, if it does not exist. */
  createAt?: string | null;
  commit: string;
  message: string;
  /** By default it is a fast-forward where it can be and `merge.ff` allows it, and otherwise a merge commit. */
  method?: 'squash' | 'fast-forward';
  /** A commit beneath it whose changes the branch already has, though not in its history. */
  squashedUpTo?: string | null;
  /** The commits of others that it builds on, which a squash must not take in. */
  onTopOf?: string | null;
  allowMarkers?: boolean;
}

async function workOut(git: Git, before: string, request: MergeRequest): Promise<Combined> {
  const { branch, commit, message, method, squashedUpTo, onTopOf } = request;
  if (await git.contains(before, commit)) return { commit: before };
  const setting = method ?? (await settingOf(git, 'merge.ff'));
  if (setting !== 'squash' && setting !== 'false' && (await git.contains(commit, before))) return { commit };
  if (setting === 'fast-forward' || setting === 'only') {
    const why = method ? '' : ', and your merge.ff allows only that';
    throw new CockpitError('NOT_FAST_FORWARD', `${branch} has moved on, so it cannot be fast-forwarded${why}.`);
  }
  const isSquash = method === 'squash';
  const under = isSquash && onTopOf ? await combine(git, before, onTopOf, `Update ${branch}`) : { commit: before };
  if ('conflicts' in under) return under;
  const ours = squashedUpTo ? await standIn(git, under.commit, under.commit, squashedUpTo) : under.commit;
  const merged = await mergeTrees(git, ours, commit);
  if ('conflicts' in merged) return merged;
  if (isSquash && merged.tree === (await git.run(['rev-parse', `${under.commit}^{tree}`]))) return under;
  return { commit: await commitTree(git, merged.tree, isSquash ? [under.commit] : [before, commit], message) };
}

/** Refuses unless the branch can move to `commit` and leave all uncommitted work as it is. Gives its checkout. */
async function requireRoom(git: Git, branch: string, commit: string): Promise<Git | null> {
  const refusal = (folder: string, problem: string, files: string[] = []): CockpitError =>
    new CockpitError('TARGET_DIRTY', `${branch} in ${folder} ${problem}, then merge again.`, {
      files,
    });
  const folder = await checkoutOf(git, branch);
  if (!folder) {
    const rebased = await whereRebased(git, branch);
    if (rebased) throw refusal(rebased, 'is being rebased. Finish or abort that');
    return null;
  }
  const target = git.in(folder);
  const operation = await unfinishedIn(target);
  if (operation) throw refusal(folder, `is in the middle of a ${operation}. Finish or abort that`);
  const files = await inTheWayOf(target, commit);
  if (files.length > 0)
    throw refusal(folder, `has uncommitted work in the way: ${listed(files)}. Commit, stash or move that`, files);
  return target;
}

function notMerged(error: unknown): never {
  if (!(error instanceof CockpitError)) throw error;
  throw new CockpitError(error.code, `Nothing was merged. ${error.message}`, error.details);
}

async function advance(git: Git, branch: string, commit: string, asOurs: AsOurs): Promise<void> {
  const refuse = (error: Error): never => {
    throw new CockpitError('TARGET_DIRTY', `Nothing was merged into ${branch}. ${error.message}`);
  };
  const target = await requireRoom(git, branch, commit).catch(notMerged);
  if (!target) {
    // Unlike update-ref, this refuses a branch that has moved on, or was checked out meanwhile.
    const quietly = ['--quiet', '--no-write-fetch-head', '--no-recurse-submodules'];
    await git.run(['fetch', ...quietly, '.', `${commit}:refs/heads/${branch}`]).catch(refuse);
    return;
  }
  // A fast-forward writes only the files that differ. A stash would take all the user's work away for a moment, and
  // give back unstaged what they had staged.
  const args = ['merge', '--quiet', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', commit];
  await asOurs(target, () => target.run(args).catch(refuse));
}

/** Where the branch is, and where the merge takes it. */
async function plan(git: Git, request: MergeRequest): Promise<{ tip: string | null; commit: string }> {
  const { branch, createAt } = request;
  const tip = await git.commitOf(`refs/heads/${branch}`);
  const before = tip ?? createAt;
  if (!before) throw new CockpitError('BRANCH_NOT_FOUND', `The branch ${branch} no longer exists.`);
  const merged = await workOut(git, before, request);
  if ('conflicts' in merged)
    throw new CockpitError('MERGE_CONFLICT', `These files conflict: ${listed(merged.conflicts)}.`, merged);
  // Git takes a conflict for resolved once it is committed, whatever the file holds.
  const files = request.allowMarkers ? [] : await withNewMarkers(git, before, merged.commit);
  if (files.length > 0)
    throw new CockpitError(
      'CONFLICT_MARKERS',
      `These files still have conflict markers: ${listed(files)}.\nIf they belong there, add: --allow-markers`,
      { files },
    );
  return { tip, commit: merged.commit };
}

/** Merges a commit into a branch, and gives the branch's new commit. The result is worked out before anything moves. */
export async function mergeInto(git: Git, request: MergeRequest, asOurs: AsOurs): Promise<string> {
  const { tip, commit } = await plan(git, request).catch(notMerged);
  if (commit !== tip) await advance(git, request.branch, commit, asOurs);
  return commit;
}

/** Refuses as `mergeInto` would. It moves nothing, and signs nothing, since that may ask for a passphrase. */
export async function checkMerge(git: Git, request: MergeRequest): Promise<void> {
  const { tip, commit } = await plan(git.with('commit.gpgSign=false'), request);
  if (commit !== tip) await requireRoom(git, request.branch, commit);
}

/** For a `catch`: adds the next step, which only the caller knows, to a refusal of `mergeInto`. */
export const advising =
  (advice: Partial<Record<CockpitError['code'], string>>) =>
  (error: unknown): never => {
    if (!(error instanceof CockpitError) || !advice[error.code]) throw error;
    throw new CockpitError(error.code, `${error.message} ${advice[error.code]}`, error.details);
  };
