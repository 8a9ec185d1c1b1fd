import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { naming, SessionSelector, textField } from '../../contract/fields';
import { SessionId, TurnId, WorktreeId } from '../../contract/ids';
import { listed, paragraphs, plural } from '../../lib/text';
import { WorkspaceSelector } from '../workspaces/feature';
import { ALLOW_MARKERS, AS_SHOWN, OneWorktree } from '../worktrees/feature';
import { describeLosses, Losses, Merge, Worktree } from '../worktrees/model';

export const MAX_MERGE_MESSAGE_LENGTH = 30_000;

const Discard = z.string().max(100).describe('Agree to lose the work that was listed, by giving its fingerprint');

const HOW_TO_UPDATE = {
  rebase: z.boolean().optional().describe('Rebase instead of merging'),
  offline: z.boolean().optional().describe('Do not fetch the base’s upstream first'),
};

const HOW_TO_MERGE = {
  squash: z.boolean().optional().describe('Make one commit of all its work'),
  ffOnly: z.boolean().optional().describe('Refuse unless the base can be fast-forwarded'),
  ...ALLOW_MARKERS,
};

/** What cleaning up one worktree takes, or took. */
export const CleanUp = z.object({
  worktreeId: WorktreeId,
  branch: z.string(),
  /** The titles of the sessions that are stopped and archived. */
  sessions: z.array(z.string()),
  losses: Losses.nullable(),
  removed: z.boolean(),
  /** Why it is kept, if it is. */
  problem: z.string().nullable(),
});
export type CleanUp = z.infer<typeof CleanUp>;

function showCleanUp({ branch, sessions, losses, removed, problem }: CleanUp): string {
  const along = sessions.length > 0 ? `, with its sessions stopped and archived: ${listed(sessions)}` : '';
  if (removed) return `${branch} was removed${along}.`;
  if (problem) return `${branch} is kept. ${problem}`;
  const lost = losses?.fingerprint && `\n${describeLosses(losses)}\nTo lose that, add: --discard ${losses.fingerprint}`;
  return `${branch} would be removed${along}.${lost ?? ''}`;
}

export const landingCommands = {
  'worktree.update': defineCommand({
    summary: 'Bring the base’s new commits into a worktree. At a conflict, the merge or rebase is left in progress.',
    writes: true,
    input: OneWorktree.extend(HOW_TO_UPDATE),
    output: Worktree.extend({ commits: z.number() }),
    cli: {
      args: ['worktree'],
      print: ({ branch, baseBranch, commits }) =>
        commits > 0
          ? `${branch} now has ${plural(commits, 'new commit')} of ${baseBranch}.`
          : `${branch} is up to date with ${baseBranch}.`,
    },
  }),
  'worktree.resolve': defineCommand({
    summary: 'Ask an agent in a worktree to resolve its conflicts. If no update is in progress, one is begun.',
    writes: true,
    input: OneWorktree.extend({
      session: SessionSelector.optional().describe('Default: the agent that was last active in it'),
      ...HOW_TO_UPDATE,
    }),
    output: z.object({ sessionId: SessionId, turnId: TurnId.nullable() }),
    cli: {
      args: ['worktree'],
      startsTurn: true,
      print: ({ turnId }) =>
        turnId ? `Its agent was asked. See: wheelhouse turn wait ${turnId}` : 'It is up to date, with no conflict.',
    },
  }),
  'worktree.continue': defineCommand({
    summary: 'Continue a worktree’s merge or rebase, once its conflicts are resolved.',
    writes: true,
    input: OneWorktree,
    output: Worktree,
    cli: { args: ['worktree'], print: ({ branch }) => `${branch} is updated.` },
  }),
  'worktree.abort': defineCommand({
    summary: 'Abort a worktree’s merge or rebase, and restore its branch and files.',
    writes: true,
    input: OneWorktree,
    output: Worktree,
    cli: { args: ['worktree'], print: ({ branch }) => `${branch} is as it was before.` },
  }),
  'worktree.check-merge': defineCommand({
    summary: 'Fail as "worktree merge" would, but merge nothing.',
    input: OneWorktree.extend(HOW_TO_MERGE),
    output: Merge.pick({ branch: true }),
    cli: { args: ['worktree'], print: ({ branch }) => `It can be merged into ${branch}.` },
  }),
  'worktree.squash-message': defineCommand({
    summary: 'Show the message that a squash of a worktree’s branch gets by default.',
    input: OneWorktree,
    output: z.object({ message: z.string() }),
    cli: { args: ['worktree'], print: ({ message }) => message },
  }),
  'worktree.merge': defineCommand({
    summary: 'Merge a worktree’s branch into its base. A refusal changes nothing.',
    writes: true,
    input: OneWorktree.extend({
      ...HOW_TO_MERGE,
      message: textField('For the squash or merge commit', MAX_MERGE_MESSAGE_LENGTH).optional(),
      cleanUp: z.boolean().optional().describe('Then stop and archive its sessions, and remove it'),
      discard: Discard.optional(),
      commit: z.string().max(64).optional().describe('Refuse unless this is still its latest commit'),
      ...AS_SHOWN,
    }),
    output: Merge.extend({ cleanUp: CleanUp.optional() }),
    cli: {
      args: ['worktree'],
      print: ({ branch, commit, cleanUp }) =>
        paragraphs(`Merged. ${branch} is now at ${commit}.`, cleanUp && showCleanUp(cleanUp)),
    },
  }),
  'worktree.remove': defineCommand({
    summary: 'Remove a worktree and its branch. If work would be lost, list it and remove nothing.',
    writes: true,
    evenWhenFull: true,
    input: OneWorktree.extend({
      discard: Discard.optional(),
      stop: z.boolean().optional().describe('Stop and archive its sessions first'),
      keepFiles: z.boolean().optional().describe('Only forget it, and leave its folder and branch'),
    }),
    output: Worktree,
    cli: { args: ['worktree'], print: ({ branch, problem }) => `${branch}: ${problem}` },
  }),
  'worktree.clean-up': defineCommand({
    summary: 'Remove every merged worktree, and stop and archive its sessions. One that would lose work is kept.',
    writes: true,
    input: z.strictObject({
      workspace: WorkspaceSelector.optional(),
      only: z
        .array(naming('worktree', 'Only this one, by its id or branch', 300))
        .max(1_000)
        .optional()
        .describe('Only this worktree, by its id or branch'),
      discard: z
        .array(Discard)
        .max(1_000)
        .default([])
        .describe('Agree to lose a worktree’s listed work, by its fingerprint'),
      dryRun: z.boolean().optional().describe('Only say what would happen'),
    }),
    output: z.array(CleanUp),
    cli: { print: (all) => paragraphs(...all.map(showCleanUp)) || 'No worktree is merged.' },
  }),
};

export const landingContract = defineContract({
  commands: landingCommands,
  errors: { NO_AGENT: 'No agent works in the worktree. Start one in it.' },
});
