import type { OutputOf, ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { baseTips, forkOf, missingBase, type BaseTips } from '../../core/worktrees/base';
import { committedWork } from '../../core/worktrees/committed-work';
import { squashedInto } from '../../core/worktrees/status';
import type { WorktreeRow } from '../../core/worktrees/worktree-store';
import type { Worktrees } from '../../core/worktrees/worktrees';
import { track } from '../../foundation/git/branches';
import type { Git } from '../../foundation/git/git';
import { advising, checkMerge, mergeInto, type AsOurs, type MergeRequest } from '../../foundation/git/merge';
import type { Cleaner } from './cleaner';

/** One commit's whole message, or else the first one's subject above a list of the others'. */
async function messageForSquash(git: Git, range: string): Promise<string> {
  const messages = await git.list('log', '-z', '--no-show-signature', '--no-merges', '--format=%B', range, '--');
  const [first = '', ...rest] = messages.map((message) => message.split('\n')[0]).reverse();
  const lines = rest.length === 0 ? messages : [first, '', ...rest.map((subject) => `- ${subject}`)];
  return lines.join('\n').trim() || 'Squash';
}

export async function usualSquashMessage(worktrees: Worktrees, selector: string): Promise<string> {
  const row = await worktrees.check(worktrees.store.select(selector));
  const git = await worktrees.openOnBranch(row);
  const head = await git.run(['rev-parse', 'HEAD']);
  const fork = await forkOf(git, row, head, await baseTips(git, row));
  return messageForSquash(git, `${fork.commit}..${head}`);
}

async function prepare(
  worktrees: Worktrees,
  row: WorktreeRow,
  input: ParsedInputOf<'worktree.merge'>,
): Promise<{ git: Git; tips: BaseTips; request: MergeRequest }> {
  const { squash, ffOnly, commit: seen = '' } = input;
  if (squash && ffOnly) throw new CockpitError('INVALID_INPUT', 'Choose --squash or --ff-only, not both.');
  const { git, head, baseBranch: branch } = await committedWork(worktrees, row, input.fingerprint);
  if (!head.startsWith(seen))
    throw new CockpitError('COMMIT_CHANGED', `${row.branch} has a newer commit. Look at it, then merge again.`);
  const tips = await baseTips(git, row);
  const before = tips.local ?? tips.fetched;
  if (!before) throw missingBase(row);
  const fork = await forkOf(git, row, head, tips);
  // A squash must not take in the commits that it has from its base's upstream.
  const onTopOf = !fork.isSquashed ? fork.commit : row.mergedAs ? null : tips.fetched;
  const usual = squash ? await messageForSquash(git, `${fork.commit}..${head}`) : `Merge branch '${row.branch}'`;
  const request: MergeRequest = {
    branch,
    createAt: tips.fetched,
    commit: head,
    message: input.message ?? usual,
    method: squash ? 'squash' : ffOnly ? 'fast-forward' : undefined,
    squashedUpTo: await squashedInto(git, row, squash ? (onTopOf ?? before) : before, fork),
    onTopOf,
    allowMarkers: input.allowMarkers,
  };
  return { git, tips, request };
}

const withNextStep = ({ branch }: WorktreeRow): ((error: unknown) => never) =>
  advising({
    MERGE_CONFLICT: `Have its agent resolve them, then merge again:\n  wheelhouse worktree resolve ${branch}`,
    NOT_FAST_FORWARD: `Rebase it, then merge again:\n  wheelhouse worktree update ${branch} --rebase`,
  });

export async function checkWorktreeMerge(
  worktrees: Worktrees,
  input: ParsedInputOf<'worktree.check-merge'>,
): Promise<OutputOf<'worktree.check-merge'>> {
  const row = await worktrees.check(worktrees.store.select(input.worktree));
  const { git, request } = await prepare(worktrees, row, input);
  await checkMerge(git, request).catch(withNextStep(row));
  return { branch: request.branch };
}

export async function mergeWorktree(
  worktrees: Worktrees,
  cleaner: Cleaner,
  asOurs: AsOurs,
  input: ParsedInputOf<'worktree.merge'>,
): Promise<OutputOf<'worktree.merge'>> {
  const { cleanUp, discard } = input;
  const chosen = worktrees.store.select(input.worktree);
  const merge = await worktrees.oneAtATime(chosen, async () => {
    const row = await worktrees.check(worktrees.store.select(chosen.id));
    const { git, tips, request } = await prepare(worktrees, row, input);
    if (cleanUp) await worktrees.requireAgreed(row, discard, true);
    const commit = await mergeInto(git, request, asOurs).catch(withNextStep(row));
    if (!tips.local && tips.upstream) await track(git, request.branch, tips.upstream);
    worktrees.markMerged(row.id, request.commit, commit);
    return { branch: request.branch, commit };
  });
  for (const { id, commonFolder } of worktrees.store.list())
    if (commonFolder === chosen.commonFolder && id !== chosen.id) worktrees.refreshSoon(id);
  const row = await worktrees.refresh(chosen.id);
  return cleanUp && row ? { ...merge, cleanUp: await cleaner.cleanUp(row, discard) } : merge;
}
