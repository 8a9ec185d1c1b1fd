import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { naming, NoInput } from '../../contract/fields';
import { list } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import { describeLosses, Losses, Merge, Worktree } from './model';
import { showWorktree } from './print';

export const OneWorktree = z.strictObject({ worktree: naming('worktree', 'Its id or branch', 300) });

export const AS_SHOWN = {
  fingerprint: z.string().max(100).optional().describe('From "changes show": refuse if anything has changed since'),
};

export const worktreeCommands = {
  'worktree.list': defineCommand({
    summary: 'List the worktrees that Wheelhouse made, and check each.',
    input: NoInput,
    output: z.array(Worktree),
    cli: {
      print: list(
        ['BRANCH', 'FROM', 'FOLDER', 'PROBLEM'],
        ({ branch, baseBranch, path, problem }) => [branch, baseBranch ?? '', path, problem ?? ''],
        'No worktrees. Make one with: wheelhouse session new --worktree',
      ),
    },
  }),
  'worktree.show': defineCommand({
    summary: 'Show a worktree, and what removing it would lose.',
    input: OneWorktree,
    output: Worktree.extend({ losses: Losses.nullable() }),
    cli: {
      args: ['worktree'],
      print: ({ losses, ...worktree }) =>
        paragraphs(
          showWorktree(worktree),
          losses &&
            (losses.fingerprint
              ? `Removing it would lose:\n${describeLosses(losses)}`
              : 'Removing it would lose nothing.'),
        ),
    },
  }),
  'worktree.merge': defineCommand({
    summary: 'Merge a worktree’s branch into the branch that it started from. A refusal changes nothing.',
    writes: true,
    input: OneWorktree.extend({
      commit: z.string().max(64).optional().describe('Refuse unless this is still its latest commit'),
      ...AS_SHOWN,
    }),
    output: Merge,
    cli: { args: ['worktree'], print: ({ branch, commit }) => `Merged. ${branch} is now at ${commit}.` },
  }),
  'worktree.remove': defineCommand({
    summary: 'Remove a worktree and its branch. If work would be lost, list it and remove nothing.',
    writes: true,
    evenWhenFull: true,
    input: OneWorktree.extend({
      discard: z.string().max(100).optional().describe('The fingerprint of the listed work, to lose exactly that'),
      keepFiles: z.boolean().optional().describe('Only forget it, and leave its folder and branch'),
    }),
    output: Worktree,
    cli: { args: ['worktree'], print: ({ branch, problem }) => `${branch}: ${problem}` },
  }),
};

const WorktreeSaved = z.object({ type: z.literal('worktree.saved'), worktree: Worktree });

export const worktreeContract = defineContract({
  commands: worktreeCommands,
  groups: { worktree: 'The git worktrees that Wheelhouse made.' },
  events: [WorktreeSaved],
  errors: [
    'NOT_A_REPOSITORY',
    'NO_COMMIT',
    'GIT_FAILED',
    'INVALID_BRANCH',
    'BRANCH_EXISTS',
    'BRANCH_IN_USE',
    'BRANCH_CHANGED',
    'BRANCH_NOT_FOUND',
    'NO_BASE_BRANCH',
    'SETUP_FAILED',
    'WORKTREE_NOT_FOUND',
    'WORKTREE_DAMAGED',
    'WORKTREE_IN_USE',
    'WOULD_LOSE_WORK',
    'UNCOMMITTED_CHANGES',
    'COMMIT_CHANGED',
    'NOTHING_TO_MERGE',
    'MERGE_CONFLICT',
    'TARGET_DIRTY',
    'FETCH_FAILED',
  ],
  collections: {
    worktrees: defineCollection(Worktree, (on) => [
      on(WorktreeSaved, (all, { worktree }) => without(withItem(all, worktree), ({ state }) => state === 'removed')),
    ]),
  },
});
