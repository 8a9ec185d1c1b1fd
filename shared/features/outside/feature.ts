import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done, pathField } from '../../contract/fields';
import { SessionId } from '../../contract/ids';
import { MAX_ATTACHMENT_BYTES } from '../../contract/limits';
import { OneSession } from '../sessions/feature';
import { OneWorktree } from '../worktrees/feature';

export const MAX_FILES_SOUGHT = 50;

const Editor = z.object({ sessionId: SessionId.nullable() });
const showEditor = ({ sessionId }: z.infer<typeof Editor>): string =>
  sessionId ? `Your editor runs in the session ${sessionId}.` : '';

const outsideCommands = {
  'session.open-terminal': defineCommand({
    summary: 'Show a session in a new window of your own terminal app.',
    hosts: 'here',
    writes: true,
    input: OneSession,
    output: Done,
    cli: { args: ['session'], print: () => '' },
  }),
  'session.find-files': defineCommand({
    summary: 'For paths that a session printed, the files that they name, or null.',
    input: OneSession.extend({ paths: z.array(z.string().max(4096)).max(MAX_FILES_SOUGHT) }),
    output: z.array(z.string().nullable()),
    cli: null,
  }),
  'session.open-file': defineCommand({
    summary: 'Open a file in your editor. One that needs a terminal gets a session of its own.',
    hosts: 'here',
    writes: true,
    input: OneSession.extend({
      path: pathField('The file'),
      line: z.int().min(0).default(1).describe('The line to go to'),
      column: z.int().min(0).default(1).describe('The column to go to'),
    }),
    output: Editor,
    cli: { args: ['session', 'path'], print: showEditor },
  }),
  'worktree.edit': defineCommand({
    summary: 'Open a worktree’s folder in your editor. One that needs a terminal gets a session of its own.',
    hosts: 'here',
    writes: true,
    input: OneWorktree,
    output: Editor,
    cli: { args: ['worktree'], print: showEditor },
  }),
  'session.keep-file': defineCommand({
    summary: 'Save something that has no path, such as a pasted image, for as long as the session is kept.',
    writes: true,
    input: OneSession.extend({
      name: z.string().max(255),
      content: z.base64().max(Math.ceil(MAX_ATTACHMENT_BYTES / 3) * 4),
    }),
    output: z.object({ path: z.string() }),
    cli: null,
  }),
};

export const outsideContract = defineContract({
  commands: outsideCommands,
  errors: {
    FILE_NOT_FOUND: 'There is no such file.',
    PROGRAM_NOT_FOUND: 'No editor or terminal app was found. Set its command in Settings.',
    PROGRAM_FAILED: 'The editor or terminal app did not open.',
  },
});
