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

export const ALLOW_MARKERS = {
  allowMarkers: z.boolean().optional().describe('Merge even files that have conflict markers'),
};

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
    input: OneWorktree.extend({
      ifMerged: z.boolean().optional().describe('List only what would still be lost after a merge'),
    }),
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
  errors: {
    NOT_A_REPOSITORY: 'The folder is not in a git checkout.',
    NO_COMMIT: 'The repository has no commit yet.',
    GIT_FAILED: 'A git command failed. The message says why.',
    INVALID_BRANCH: 'That branch name cannot be used here.',
    BRANCH_EXISTS: 'A branch of that name exists already.',
    BRANCH_IN_USE: 'The branch is checked out in another folder.',
    BRANCH_CHANGED: 'The worktree is no longer on its branch.',
    BRANCH_NOT_FOUND: 'There is no such branch, tag or commit, or the worktree’s base is gone.',
    NO_BASE_BRANCH: 'The worktree has no base. Give it one with `worktree set-base`.',
    SETUP_FAILED: 'The workspace’s set-up command failed, so nothing was started.',
    WORKTREE_NOT_FOUND: 'There is no such worktree.',
    WORKTREE_DAMAGED: 'Git no longer knows the worktree, or cannot read it.',
    WORKTREE_IN_USE: 'A session runs in the worktree, or it is locked.',
    WOULD_LOSE_WORK: 'Nothing was done, since work would be lost. The message lists it, as does `details`.',
    UNCOMMITTED_CHANGES: 'The worktree has changes to commit, discard or move first.',
    COMMIT_CHANGED: 'There is a newer commit than the one that you saw.',
    NOTHING_TO_MERGE: 'The base already has every commit of the branch.',
    MERGE_CONFLICT: 'The branch conflicts with its base.',
    CONFLICT_MARKERS: 'The merge would bring conflict markers into the base. Remove them, or pass --allow-markers.',
    NOT_FAST_FORWARD: 'The base has moved on. Rebase first, or merge in another way.',
    IN_PROGRESS: 'A merge or rebase is unfinished. Continue or abort it.',
    NOT_IN_PROGRESS: 'No merge or rebase is in progress.',
    TARGET_DIRTY: 'The base’s checkout has uncommitted work in the merge’s way, or an unfinished merge or rebase.',
    FETCH_FAILED: 'The branch could not be fetched from its remote.',
  },
  collections: {
    worktrees: defineCollection(Worktree, (on) => [
      on(WorktreeSaved, (all, { worktree }) => without(withItem(all, worktree), ({ state }) => state === 'removed')),
    ]),
  },
});
