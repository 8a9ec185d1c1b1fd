import * as z from 'zod';
import { defineCommand, NoInput, textField } from '../../contract/command';
import { OneSession } from '../sessions/commands';
import { Turn } from '../turns/model';
import { Changes, Losses, Merge, Worktree } from './model';

const OneWorktree = z.strictObject({ worktree: z.string().min(1).max(300).describe('Its id or branch') });

const AS_SHOWN = {
  fingerprint: z.string().max(100).optional().describe('From "changes show": refuse if anything has changed since'),
};

const LineComment = z.strictObject(
  {
    path: z.string().min(1).max(4096),
    line: z.int().min(1),
    removed: z.boolean().default(false).describe('The line is counted in the base'),
    quote: z.string().max(2_000).default(''),
    text: textField('The comment', 10_000),
  },
  { error: ({ input }) => (typeof input === 'string' ? 'must be written as FILE:LINE: TEXT' : undefined) },
);
export type LineComment = z.output<typeof LineComment>;

const TYPED_COMMENT = /^(.+?):(\d+):\s*([^]+)$/;
function fromTyped(given: unknown): unknown {
  const [, path, line, text] = (typeof given === 'string' && TYPED_COMMENT.exec(given)) || [];
  return path ? { path, line: Number(line), text } : given;
}

export const worktreeCommands = {
  'changes.show': defineCommand({
    summary: 'Show what differs in a session’s checkout: from its worktree’s base, or else from HEAD.',
    cli: ['session'],
    input: OneSession,
    output: Changes,
  }),
  'changes.comment': defineCommand({
    summary: 'Send comments on lines to a session’s agent, as one turn.',
    writes: true,
    cli: ['session', 'comments'],
    input: OneSession.extend({
      comments: z.array(z.preprocess(fromTyped, LineComment)).min(1).max(200).describe('Each as "FILE:LINE: TEXT"'),
    }),
    output: Turn,
  }),
  'changes.commit': defineCommand({
    summary: 'Commit everything that has changed in a session’s checkout, untracked files too.',
    writes: true,
    cli: ['session', 'message'],
    input: OneSession.extend({ message: textField('The commit message', 10_000), ...AS_SHOWN }),
    output: z.object({ commit: z.string() }),
  }),
  'worktree.list': defineCommand({
    summary: 'List the worktrees that Wheelhouse made, and check each.',
    cli: [],
    input: NoInput,
    output: z.array(Worktree),
  }),
  'worktree.show': defineCommand({
    summary: 'Show a worktree, and what removing it would lose.',
    cli: ['worktree'],
    input: OneWorktree,
    output: Worktree.extend({ losses: Losses.nullable() }),
  }),
  'worktree.merge': defineCommand({
    summary: 'Merge a worktree’s branch into the branch that it started from. A refusal changes nothing.',
    writes: true,
    cli: ['worktree'],
    input: OneWorktree.extend({
      commit: z.string().max(64).optional().describe('Refuse unless this is still its latest commit'),
      ...AS_SHOWN,
    }),
    output: Merge,
  }),
  'worktree.pr': defineCommand({
    summary: 'Push a worktree’s branch and open a pull request with gh.',
    writes: true,
    cli: ['worktree'],
    input: OneWorktree.extend({
      title: textField('Default: from its commits', 250).optional(),
      body: textField('Default: from its commits', 30_000).optional(),
      draft: z.boolean().optional().describe('Open it as a draft'),
      ...AS_SHOWN,
    }),
    output: z.object({ url: z.string() }),
  }),
  'worktree.remove': defineCommand({
    summary: 'Remove a worktree and its branch. If work would be lost, list it and remove nothing.',
    writes: true,
    evenWhenFull: true,
    cli: ['worktree'],
    input: OneWorktree.extend({
      discard: z.string().max(100).optional().describe('The fingerprint of the listed work, to lose exactly that'),
      keepFiles: z.boolean().optional().describe('Only forget it, and leave its folder and branch'),
    }),
    output: Worktree,
  }),
};
