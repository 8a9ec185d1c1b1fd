import { listed } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { checkoutOf } from './checkout';
import type { Git } from './git';
import { unfinishedIn } from './unfinished';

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
  asOurs: AsOurs;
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
}

async function workOut(git: Git, before: string, request: MergeRequest): Promise<Combined> {
  const { branch, commit, message, method, squashedUpTo, onTopOf } = request;
  if (await git.contains(before, commit)) return { commit: before };
  const setting = method ?? (await settingOf(git, 'merge.ff'));
  if (setting !== 'squash' && setting !== 'false' && (await git.contains(commit, before))) return { commit };
  if (setting === 'fast-forward' || setting === 'only') {
    const why = method ? '' : ', and your merge.ff allows only that';
    throw new CockpitError(
      'NOT_FAST_FORWARD',
      `Nothing was merged. ${branch} has moved on, so it cannot be fast-forwarded${why}.`,
    );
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

async function requireClean(target: Git, branch: string): Promise<void> {
  const [files, operation] = await Promise.all([target.uncommitted('no'), unfinishedIn(target)]);
  if (files.length === 0 && !operation) return;
  const problem = operation
    ? `is in the middle of a ${operation}. Finish or abort that`
    : `has uncommitted changes: ${listed(files)}. Commit or stash that`;
  throw new CockpitError(
    'TARGET_DIRTY',
    `Nothing was merged. ${branch} in ${target.cwd} ${problem}, then merge again.`,
    {
      files,
    },
  );
}

async function advance(git: Git, { branch, asOurs }: MergeRequest, commit: string): Promise<void> {
  const refuse = (advice: string) => (error: Error) => {
    throw new CockpitError('TARGET_DIRTY', `Nothing was merged into ${branch}. ${advice}${error.message}`);
  };
  const folder = await checkoutOf(git, branch);
  if (!folder) {
    // Unlike update-ref, this refuses a branch that is being rebased or has moved on.
    const quietly = ['--quiet', '--no-write-fetch-head', '--no-recurse-submodules'];
    await git
      .run(['fetch', ...quietly, '.', `${commit}:refs/heads/${branch}`])
      .catch(refuse('If it is being rebased, finish or abort that, then merge again. '));
    return;
  }
  const target = git.in(folder);
  await requireClean(target, branch);
  const args = ['merge', '--quiet', '--ff-only', '--no-squash', '--no-overwrite-ignore', commit];
  await asOurs(target, () => target.run(args).catch(refuse('')));
}

/** Merges a commit into a branch, and gives the branch's new commit. The result is worked out before anything moves. */
export async function mergeInto(git: Git, request: MergeRequest): Promise<string> {
  const { branch, createAt } = request;
  const tip = await git.commitOf(`refs/heads/${branch}`);
  const before = tip ?? createAt;
  if (!before) throw new CockpitError('BRANCH_NOT_FOUND', `The branch ${branch} no longer exists.`);
  const merged = await workOut(git, before, request);
  if ('conflicts' in merged)
    throw new CockpitError(
      'MERGE_CONFLICT',
      `Nothing was merged. These files conflict: ${listed(merged.conflicts)}.`,
      merged,
    );
  if (merged.commit !== tip) await advance(git, request, merged.commit);
  return merged.commit;
}

/** For a `catch`: adds the next step, which only the caller knows, to a refusal of `mergeInto`. */
export const advising =
  (advice: Partial<Record<CockpitError['code'], string>>) =>
  (error: unknown): never => {
    if (!(error instanceof CockpitError) || !advice[error.code]) throw error;
    throw new CockpitError(error.code, `${error.message} ${advice[error.code]}`, error.details);
  };
