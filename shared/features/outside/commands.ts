import * as z from 'zod';
import { defineCommand, Done, pathField } from '../../contract/command';
import { RecordId } from '../../contract/ids';
import { MAX_ATTACHMENT_BYTES } from '../../contract/limits';
import { OneSession } from '../sessions/commands';

export const MAX_FILES_SOUGHT = 50;

export const outsideCommands = {
  'session.open-terminal': defineCommand({
    summary: 'Show a session in a new window of your own terminal app.',
    hosts: 'none',
    writes: true,
    cli: ['session'],
    input: OneSession,
    output: Done,
  }),
  'session.find-files': defineCommand({
    summary: 'For paths that a session printed, the files that they name, or null.',
    input: OneSession.extend({ paths: z.array(z.string().max(4096)).max(MAX_FILES_SOUGHT) }),
    output: z.array(z.string().nullable()),
  }),
  'session.open-file': defineCommand({
    summary: 'Open a file in your editor. One that needs a terminal gets a session of its own.',
    hosts: 'none',
    writes: true,
    cli: ['session', 'path'],
    input: OneSession.extend({
      path: pathField('The file'),
      line: z.int().min(0).default(1).describe('The line to go to'),
      column: z.int().min(0).default(1).describe('The column to go to'),
    }),
    output: z.object({ sessionId: RecordId.nullable() }),
  }),
  'session.keep-file': defineCommand({
    summary: 'Save something that has no path, such as a pasted image, for as long as the session is kept.',
    writes: true,
    input: OneSession.extend({
      name: z.string().max(255),
      content: z.base64().max(Math.ceil(MAX_ATTACHMENT_BYTES / 3) * 4),
    }),
    output: z.object({ path: z.string() }),
  }),
};
