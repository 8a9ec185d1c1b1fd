import { squashMessage } from '../../../shared/features/worktrees/model';
import type { OutputOf, ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { baseTips, forkOf, missingBase } from '../../core/worktrees/base';
import { committedWork } from '../../core/worktrees/committed-work';
import { squashedInto } from '../../core/worktrees/status';
import type { Worktrees } from '../../core/worktrees/worktrees';
import { track } from '../../foundation/git/branches';
import type { Git } from '../../foundation/git/git';
import { advising, mergeInto, type AsOurs } from '../../foundation/git/merge';
import type { Cleaner } from './cleaner';

async function messageForSquash(git: Git, range: string): Promise<string> {
  const messages = await git.list('log', '-z', '--no-show-signature', '--no-merges', '--format=%B', range, '--');
  return squashMessage(messages) || 'Squash';
}

export async function mergeWorktree(
  worktrees: Worktrees,
  cleaner: Cleaner,
  asOurs: AsOurs,
  input: ParsedInputOf<'worktree.merge'>,
): Promise<OutputOf<'worktree.merge'>> {
  const { squash, ffOnly, cleanUp, discard, commit: seen = '' } = input;
  if (squash && ffOnly) throw new CockpitError('INVALID_INPUT', 'Choose --squash or --ff-only, not both.');
  const chosen = worktrees.store.select(input.worktree);
  const merge = await worktrees.oneAtATime(chosen, async () => {
    const row = await worktrees.check(worktrees.store.select(chosen.id));
    const { git, head, baseBranch: branch } = await committedWork(worktrees, row, input.fingerprint);
    if (!head.startsWith(seen))
      throw new CockpitError('COMMIT_CHANGED', `${row.branch} has a newer commit. Look at it, then merge again.`);
    if (cleanUp) await worktrees.requireAgreed(row, discard, true);
    const tips = await baseTips(git, row);
    const before = tips.local ?? tips.fetched;
    if (!before) throw missingBase(row);
    const fork = await forkOf(git, row, head, tips);
    // A squash must not take in the commits that it has from its base's upstream.
    const onTopOf = !fork.isSquashed ? fork.commit : row.mergedAs ? null : tips.fetched;
    const usual = squash ? await messageForSquash(git, `${fork.commit}..${head}`) : `Merge branch '${row.branch}'`;
    const commit = await mergeInto(git, {
      asOurs,
      branch,
      createAt: tips.fetched,
      commit: head,
      message: input.message ?? usual,
      method: squash ? 'squash' : ffOnly ? 'fast-forward' : undefined,
      squashedUpTo: await squashedInto(git, row, squash ? (onTopOf ?? before) : before, fork),
      onTopOf,
    }).catch(
      advising({
        MERGE_CONFLICT: `Have its agent resolve them, then merge again:\n  wheelhouse worktree resolve ${row.branch}`,
        NOT_FAST_FORWARD: `Rebase it, then merge again:\n  wheelhouse worktree update ${row.branch} --rebase`,
      }),
    );
    if (!tips.local && tips.upstream) await track(git, branch, tips.upstream);
    worktrees.markMerged(row.id, head, commit);
    return { branch, commit };
  });
  for (const { id, commonFolder } of worktrees.store.list())
    if (commonFolder === chosen.commonFolder && id !== chosen.id) worktrees.refreshSoon(id);
  const row = await worktrees.refresh(chosen.id);
  return cleanUp && row ? { ...merge, cleanUp: await cleaner.cleanUp(row, discard) } : merge;
}
