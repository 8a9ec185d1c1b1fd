import { CockpitError } from '../../../shared/contract/errors';
import { isRunning } from '../../../shared/features/sessions/model';
import type { LineComment, worktreeCommands } from '../../../shared/features/worktrees/commands';
import { revealControls } from '../../../shared/lib/text';
import type { SessionStore } from '../../core/sessions/session-store';
import type { TurnStore } from '../../core/turns/turn-store';
import type { Turns } from '../../core/turns/turns';
import { forkPoint, requireBaseBranch } from '../../core/worktrees/base';
import { toWorktree, type WorktreeRow } from '../../core/worktrees/worktree-store';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { HandlersFor } from '../../foundation/api/handlers';
import { commitAll, withAllStaged } from '../../foundation/git/changes';
import { requireCommit } from '../../foundation/git/checkout';
import type { Git } from '../../foundation/git/git';
import { listed, mergeInto } from '../../foundation/git/merge';
import { openPullRequest } from './pull-request';
import { requireShown, showChanges } from './shown';

function asMessage(comments: LineComment[]): string {
  const parts = comments.map(({ path, line, removed, quote, text }) =>
    [`${path}:${line}${removed ? ' (a removed line)' : ''}`, ...(quote.trim() ? [`> ${quote.trim()}`] : []), text].join(
      '\n',
    ),
  );
  return revealControls(['Please address these comments on your changes.', ...parts].join('\n\n'));
}

export function changeHandlers(
  worktrees: Worktrees,
  sessions: SessionStore,
  turns: Turns,
  turnStore: TurnStore,
): HandlersFor<typeof worktreeCommands> {
  const { store } = worktrees;

  async function checkoutOf(selector: string): Promise<{ git: Git; worktree?: WorktreeRow }> {
    const { cwd } = sessions.select(selector);
    const worktree = store.holding(cwd);
    const git = worktree ? await worktrees.open(worktree) : worktrees.git(cwd);
    const { root } = await requireCommit(git);
    return { git: git.in(root), worktree };
  }

  /** What is not committed would silently be left behind. */
  async function committedWork(
    worktree: WorktreeRow,
    seen?: string,
  ): Promise<{ git: Git; head: string; baseBranch: string }> {
    const baseBranch = requireBaseBranch(worktree);
    const git = await worktrees.openOnBranch(worktree);
    const head = await withAllStaged(git, (staged) => requireShown(staged, worktree, seen));
    const files = await git.uncommitted();
    if (files.length > 0)
      throw new CockpitError('UNCOMMITTED_CHANGES', `Commit its changes first: ${listed(files)}`, { files });
    if ((await forkPoint(git, worktree, head)) === head)
      throw new CockpitError('NOTHING_TO_MERGE', `${baseBranch} already has every commit of ${worktree.branch}.`);
    return { git, head, baseBranch };
  }

  return {
    'changes.show': async ({ session }) => {
      const { git, worktree } = await checkoutOf(session);
      return showChanges(git, worktree);
    },

    'changes.comment': async ({ session, comments }) =>
      turnStore.toTurn(await turns.send(sessions.select(session), asMessage(comments))),
    'changes.commit': async ({ session, message, fingerprint }) => {
      const { git, worktree } = await checkoutOf(session);
      const commit = await worktrees.oneAtATime(() =>
        commitAll(git, message, (staged) => requireShown(staged, worktree, fingerprint)),
      );
      if (!commit) throw new CockpitError('NOTHING_TO_COMMIT', 'Nothing has changed since the last commit.');
      return { commit };
    },
    'worktree.list': async () => (await worktrees.checkAll()).map(toWorktree),
    'worktree.show': async ({ worktree }) => {
      const row = await worktrees.check(store.select(worktree));
      return { ...toWorktree(row), losses: await worktrees.losses(row) };
    },
    'worktree.merge': ({ worktree, commit: seen = '', fingerprint }) =>
      worktrees.oneAtATime(async () => {
        const row = store.select(worktree);
        const { git, head, baseBranch } = await committedWork(row, fingerprint);
        if (!head.startsWith(seen))
          throw new CockpitError('COMMIT_CHANGED', `${row.branch} has a newer commit. Look at it, then merge again.`);
        return { branch: baseBranch, commit: await mergeInto(git, baseBranch, head, `Merge branch '${row.branch}'`) };
      }),
    'worktree.pr': async (input) => {
      const row = store.select(input.worktree);
      const { git, head, baseBranch } = await committedWork(row, input.fingerprint);
      const url = await openPullRequest(git, { ...row, baseBranch, head }, input);
      store.update(row.id, { pullRequest: url });
      return { url };
    },
    'worktree.remove': async ({ worktree, discard, keepFiles }) => {
      const row = store.select(worktree);
      function checkUnused(): void {
        const users = sessions
          .inWorktree(row.id)
          .filter(isRunning)
          .map(({ number }) => `@${number}`);
        if (users.length > 0)
          throw new CockpitError('WORKTREE_IN_USE', `Stop the sessions in it first: ${users.join(', ')}.`);
        if (row.state === 'preparing' && !row.problem)
          throw new CockpitError('WORKTREE_IN_USE', 'It is still being set up.');
      }
      checkUnused();
      return toWorktree(
        keepFiles
          ? store.update(row.id, { state: 'removed', problem: 'Wheelhouse no longer looks after it.' })
          : await worktrees.remove(row, discard, checkUnused),
      );
    },
  };
}
