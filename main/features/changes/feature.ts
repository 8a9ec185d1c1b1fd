import { changeContract, type LineComment } from '../../../shared/features/changes/feature';
import { revealControls } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { requireFingerprint, showChanges, stateOf } from '../../core/worktrees/shown';
import type { WorktreeRow } from '../../core/worktrees/worktree-store';
import { commitSnapshot } from '../../foundation/git/commit';
import { takeSnapshot } from '../../foundation/git/snapshot';
import { requireCommit } from '../../foundation/git/checkout';
import type { Git } from '../../foundation/git/git';

function asMessage(comments: LineComment[]): string {
  const parts = comments.map(({ path, line, removed, quote, text }) =>
    [`${path}:${line}${removed ? ' (a removed line)' : ''}`, ...(quote.trim() ? [`> ${quote.trim()}`] : []), text].join(
      '\n',
    ),
  );
  return revealControls(['Please address these comments on your changes.', ...parts].join('\n\n'));
}

export const changeFeature = defineFeature({
  name: 'changes',
  contract: changeContract,
  create({ use }) {
    const { worktrees } = use(worktreeFeature);
    const { sessionStore: sessions } = use(sessionFeature);
    const { turns, turnStore } = use(turnFeature);

    async function checkoutOf(selector: string): Promise<{ git: Git; worktree?: WorktreeRow }> {
      const { cwd } = sessions.select(selector);
      const worktree = worktrees.store.holding(cwd);
      const git = worktree ? await worktrees.open(worktree) : worktrees.git(cwd);
      const { root } = await requireCommit(git);
      return { git: git.in(root), worktree };
    }

    return {
      handlers: {
        'changes.show': async ({ session }) => {
          const { git, worktree } = await checkoutOf(session);
          return showChanges(git, worktree);
        },

        'changes.comment': async ({ session, comments }) =>
          turnStore.toTurn(await turns.send(sessions.select(session), asMessage(comments))),
        'changes.commit': async ({ session, message, fingerprint }) => {
          const { git, worktree } = await checkoutOf(session);
          const commit = await worktrees.oneAtATime(git, () =>
            takeSnapshot(git).then(async (snapshot) => {
              requireFingerprint((await stateOf(git, snapshot, worktree)).fingerprint, fingerprint);
              return commitSnapshot(git, snapshot, message);
            }),
          );
          if (!commit) throw new CockpitError('NOTHING_TO_COMMIT', 'Nothing has changed since the last commit.');
          return { commit };
        },
      },
    };
  },
});
