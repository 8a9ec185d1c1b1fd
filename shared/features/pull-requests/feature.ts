import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { textField } from '../../contract/fields';
import { AS_SHOWN, OneWorktree } from '../worktrees/feature';

export const pullRequestContract = defineContract({
  commands: {
    'worktree.pr': defineCommand({
      summary: 'Push a worktree’s branch and open a pull request with gh.',
      writes: true,
      input: OneWorktree.extend({
        title: textField('Default: from its commits', 250).optional(),
        body: textField('Default: from its commits', 30_000).optional(),
        draft: z.boolean().optional().describe('Open it as a draft'),
        ...AS_SHOWN,
      }),
      output: z.object({ url: z.string() }),
      cli: { args: ['worktree'], print: ({ url }) => url },
    }),
  },
  errors: ['NO_REMOTE', 'GH_NOT_FOUND', 'GH_FAILED'],
});
