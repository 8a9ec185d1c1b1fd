import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { naming, NoInput } from '../../contract/fields';
import { list } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import { describeLosses, Losses, Worktree } from './model';
import { showStatus, showWorktree } from './print';

export const OneWorktree = z.strictObject({ worktree: naming('worktree', 'Its id or branch', 300) });

/** Files or folders, from the top of the checkout. */
export const pathList = (description: string, flag = 'path'): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1).max(4096)).max(20_000).optional().meta({ description, flag });

export const ONLY_PATHS = { paths: pathList('Only this file, even if its diff is long') };

export const AS_SHOWN = {
  fingerprint: z.string().max(100).optional().describe('From "changes show": refuse if anything has changed since'),
};

export const worktreeCommands = {
  'worktree.list': defineCommand({
    summary: 'List the worktrees that Wheelhouse looks after, and check each.',
    input: NoInput,
    output: z.array(Worktree),
    cli: {
      print: list(
        ['BRANCH', 'FROM', 'STATUS', 'FOLDER', 'PROBLEM'],
        ({ branch, baseBranch, status, path, problem }) => [
          branch,
          baseBranch ?? '',
          showStatus(status),
          path,
          problem ?? '',
        ],
        'No worktrees. Make one with: wheelhouse session new --worktree',
      ),
    },
  }),
  'worktree.show': defineCommand({
    summary: 'Show a worktree, and what removing it would lose.',
    input: OneWorktree.extend({ ifMerged: z.boolean().optional().describe('Leave out what a merge would save') }),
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
  'worktree.refresh': defineCommand({
    summary: 'Check a worktree, and read how it stands against its base.',
    input: OneWorktree,
    output: Worktree,
    cli: null,
  }),
  'worktree.set-base': defineCommand({
    summary: 'Choose the branch that a worktree is compared with, updated from and merged into.',
    writes: true,
    input: OneWorktree.extend({ base: z.string().min(1).max(200).describe('A local or remote branch') }),
    output: Worktree,
    cli: { args: ['worktree', 'base'], print: showWorktree },
  }),
};

const WorktreeSaved = z.object({ type: z.literal('worktree.saved'), worktree: Worktree });

export const worktreeContract = defineContract({
  commands: worktreeCommands,
  groups: { worktree: 'The git worktrees that sessions work in.' },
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
    'NOT_FAST_FORWARD',
    'IN_PROGRESS',
    'NOT_IN_PROGRESS',
    'TARGET_DIRTY',
    'FETCH_FAILED',
  ],
  collections: {
    worktrees: defineCollection(Worktree, (on) => [
      on(WorktreeSaved, (all, { worktree }) => without(withItem(all, worktree), ({ state }) => state === 'removed')),
    ]),
  },
});
