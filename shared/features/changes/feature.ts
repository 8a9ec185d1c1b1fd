import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done, textField } from '../../contract/fields';
import { SessionId } from '../../contract/ids';
import { bulleted, list } from '../../contract/print';
import { oneLine, paragraphs, plural } from '../../lib/text';
import { showReversal } from '../checkpoints/feature';
import { Reversal } from '../checkpoints/model';
import { OneSession } from '../sessions/feature';
import { Turn } from '../turns/model';
import { AS_SHOWN, ONLY_PATHS, pathList } from '../worktrees/feature';
import { Changes } from '../worktrees/model';
import { showFiles } from '../worktrees/print';
import { LineComment, SentComment } from './model';

const TYPED_COMMENT = /^(.+?):(\d+):\s*([^]+)$/;
function fromTyped(given: unknown): unknown {
  const [, path, line, text] = (typeof given === 'string' && TYPED_COMMENT.exec(given)) || [];
  return path ? { path, line: Number(line), text } : given;
}

const PARTS = {
  paths: pathList('A file or folder, from the top of the checkout'),
  hunks: z
    .array(
      z
        .string()
        .max(4200)
        .regex(/^[^]+:[1-9]\d*$/, 'must be written as FILE:NUMBER'),
    )
    .max(20_000)
    .optional()
    .meta({ flag: 'hunk', description: 'As FILE:NUMBER, counted from 1 in "changes show --scope uncommitted"' }),
};

export const changeCommands = {
  'changes.show': defineCommand({
    summary: 'Show what differs in a session’s checkout: from its worktree’s base, or else from HEAD.',
    input: OneSession.extend({
      scope: z.enum(['branch', 'uncommitted']).optional().describe('Default: the whole branch'),
      ...ONLY_PATHS,
    }),
    output: Changes,
    cli: {
      args: ['session'],
      print: ({ files, commits, unpushedBase, uncommitted, fingerprint }) =>
        paragraphs(
          bulleted('Commits', commits),
          bulleted('Unpushed commits of the base, which a push takes along', unpushedBase),
          uncommitted > 0 && `Not committed: ${plural(uncommitted, 'file')}`,
          showFiles(files),
          files.length + commits.length + uncommitted > 0 && `Fingerprint: ${fingerprint}`,
        ),
    },
  }),
  'changes.fingerprint': defineCommand({
    summary: 'Print the fingerprint of a session’s checkout, which changes whenever its changes do.',
    input: OneSession,
    output: z.object({ fingerprint: z.string() }),
    cli: { args: ['session'], print: ({ fingerprint }) => fingerprint },
  }),
  'changes.content': defineCommand({
    summary: 'Give one version of a changed file, in base64. Null if it is too large or is gone.',
    input: OneSession.extend({ blob: z.string().regex(/^[0-9a-f]{40,64}$/) }),
    output: z.object({ base64: z.string().nullable() }),
    cli: null,
  }),
  'changes.comment': defineCommand({
    summary: 'Send comments on lines to a session’s agent, as one turn.',
    writes: true,
    input: OneSession.extend({
      comments: z.array(z.preprocess(fromTyped, LineComment)).min(1).max(200).describe('Each as "FILE:LINE: TEXT"'),
    }),
    output: Turn,
    cli: { args: ['session', 'comments'], print: ({ id }) => `Sent as the turn ${id}.` },
  }),
  'changes.comments': defineCommand({
    summary: 'List the comments that were sent, and whether their lines have changed since.',
    input: OneSession,
    output: z.array(SentComment),
    cli: {
      args: ['session'],
      print: list<SentComment>(
        ['ID', 'LINE', 'SINCE', 'COMMENT'],
        ({ id, path, line, isChanged, text }) => [
          id,
          `${path}:${line}`,
          isChanged ? 'Changed' : 'Unchanged',
          oneLine(text, 80),
        ],
        'No comments.',
      ),
    },
  }),
  'changes.resolve': defineCommand({
    summary: 'Remove sent comments from the list.',
    writes: 'idempotent',
    input: OneSession.extend({
      ids: z.array(z.string().max(100)).min(1).max(1_000).describe('From "changes comments"'),
    }),
    output: Done,
    cli: { args: ['session', 'ids'], print: () => 'Resolved.' },
  }),
  'changes.suggest': defineCommand({
    summary: 'Suggest a commit message, from the turns that made the uncommitted changes.',
    input: OneSession.extend({ paths: PARTS.paths }),
    output: z.object({ message: z.string() }),
    cli: { args: ['session'], print: ({ message }) => message },
  }),
  'changes.commit': defineCommand({
    summary: 'Commit a session’s changes, untracked files too: all of them, or the files and hunks that are named.',
    writes: true,
    input: OneSession.extend({ message: textField('The commit message', 10_000), ...PARTS, ...AS_SHOWN }),
    output: z.object({ commit: z.string() }),
    cli: { args: ['session', 'message'], print: ({ commit }) => `Committed ${commit}.` },
  }),
  'changes.discard': defineCommand({
    summary: 'Discard uncommitted changes by file or by hunk. "changes restore" puts them back.',
    writes: true,
    input: OneSession.extend({
      ...PARTS,
      lose: pathList('Discard this for good, although no checkpoint can hold it', 'lose'),
      ...AS_SHOWN,
    }),
    output: z.object({ reversal: Reversal.nullable(), lost: z.array(z.string()) }),
    cli: {
      args: ['session'],
      print: ({ reversal, lost }) =>
        paragraphs(reversal && showReversal(reversal), bulleted('Discarded with no copy kept', lost)) || 'Discarded.',
    },
  }),
};

export const changeContract = defineContract({
  commands: changeCommands,
  groups: { changes: 'What has changed in a session’s checkout.' },
  events: [z.object({ type: z.literal('comments.changed'), sessionId: SessionId })],
  errors: {
    NOTHING_TO_COMMIT: 'Nothing has changed since the last commit.',
    NOT_CHANGED: 'That file or hunk is not among the changes.',
    CHANGES_CHANGED: 'The changes are no longer those that you saw. Look at them again.',
    NESTED_REPOSITORY: 'That path is a submodule, or a repository of its own.',
  },
});
