import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { textField } from '../../contract/fields';
import { bulleted } from '../../contract/print';
import { paragraphs, plural } from '../../lib/text';
import { OneSession } from '../sessions/feature';
import { Turn } from '../turns/model';
import { AS_SHOWN } from '../worktrees/feature';
import { Changes } from '../worktrees/model';
import { showFiles } from '../worktrees/print';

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

const changeCommands = {
  'changes.show': defineCommand({
    summary: 'Show what differs in a session’s checkout: from its worktree’s base, or else from HEAD.',
    input: OneSession,
    output: Changes,
    cli: {
      args: ['session'],
      print: ({ files, commits, uncommitted, fingerprint }) =>
        paragraphs(
          bulleted('Commits', commits),
          uncommitted > 0 && `Not committed: ${plural(uncommitted, 'file')}`,
          showFiles(files),
          files.length + commits.length + uncommitted > 0 && `Fingerprint: ${fingerprint}`,
        ),
    },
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
  'changes.commit': defineCommand({
    summary: 'Commit everything that has changed in a session’s checkout, untracked files too.',
    writes: true,
    input: OneSession.extend({ message: textField('The commit message', 10_000), ...AS_SHOWN }),
    output: z.object({ commit: z.string() }),
    cli: { args: ['session', 'message'], print: ({ commit }) => `Committed ${commit}.` },
  }),
};

export const changeContract = defineContract({
  commands: changeCommands,
  groups: { changes: 'What has changed in a session’s checkout.' },
  errors: ['NOTHING_TO_COMMIT', 'CHANGES_CHANGED', 'NESTED_REPOSITORY'],
});
