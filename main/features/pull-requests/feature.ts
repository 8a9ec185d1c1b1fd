import { pullRequestContract } from '../../../shared/features/pull-requests/feature';
import { defineFeature } from '../../core/feature';
import { committedWork } from '../../core/worktrees/committed-work';
import { worktreeFeature } from '../../core/worktrees/feature';
import { openPullRequest } from './open';

export const pullRequestFeature = defineFeature({
  name: 'pull-requests',
  contract: pullRequestContract,
  create({ use }) {
    const { worktrees } = use(worktreeFeature);
    return {
      handlers: {
        'worktree.pr': async (input) => {
          const row = worktrees.store.select(input.worktree);
          const { git, head, baseBranch } = await committedWork(worktrees, row, input.fingerprint);
          const url = await openPullRequest(git, { ...row, baseBranch, head }, input);
          worktrees.store.update(row.id, { pullRequest: url });
          return { url };
        },
      },
    };
  },
});
