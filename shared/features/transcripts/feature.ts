import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done, ExportedFile, OneView, SessionSelector } from '../../contract/fields';
import { OneSession } from '../sessions/feature';
import { AgentOption, CallDecision, IMAGE_TYPES, TranscriptPage } from './model';
import { listOptions } from './print';

/** A subagent's, in place of the session's own. It becomes part of a file's name. */
const Thread = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .optional();
const Offset = z.int().min(0);

export const transcriptCommands = {
  'transcript.open': defineCommand({
    summary:
      'Send a session’s transcript from an offset on, then each new entry, as `transcript` messages for this view.',
    stream: { closedBy: 'transcript.close' },
    input: OneView.extend({ sessionId: SessionSelector, thread: Thread, from: Offset.default(0) }),
    output: Done,
    cli: null,
  }),
  'transcript.close': defineCommand({
    summary: 'Stop sending a transcript.',
    stream: 'close',
    input: OneView,
    output: Done,
    cli: null,
  }),
  'transcript.page': defineCommand({
    summary: 'Read a part of a transcript: what lies before an offset, or after one. With neither, its end.',
    input: OneSession.extend({ thread: Thread, before: Offset.optional(), after: Offset.optional() }),
    output: TranscriptPage,
    cli: null,
  }),
  'transcript.image': defineCommand({
    summary: 'Read an image in a transcript.',
    input: OneSession.extend({ thread: Thread, offset: Offset, index: Offset }),
    output: z.object({ mediaType: z.enum(IMAGE_TYPES), data: z.string() }).nullable(),
    cli: null,
  }),
  'transcript.decisions': defineCommand({
    summary: 'Say who decided on each call of a session that was asked about, oldest first.',
    input: OneSession,
    output: z.array(CallDecision),
    cli: null,
  }),
  'session.transcript': defineCommand({
    summary: 'Print an agent’s whole conversation, whether it runs, has ended or was imported.',
    input: OneSession.extend({
      format: z.enum(['md', 'jsonl']).default('md').describe('Markdown or JSON Lines'),
      thread: Thread.describe('A subagent’s thread, as its call names it'),
    }),
    output: ExportedFile,
    cli: { args: ['session'], print: ({ text }) => text, verbatim: true },
  }),
  'session.options': defineCommand({
    summary: 'List a running agent’s options: its model, and for an ACP agent also its mode and others.',
    input: OneSession,
    output: z.array(AgentOption),
    cli: { args: ['session'], print: listOptions },
  }),
  'session.set-option': defineCommand({
    summary: 'Choose the model or another option. A resume applies it again.',
    writes: true,
    input: OneSession.extend({
      option: z.string().max(200).describe('The option’s id'),
      value: z.string().max(500).describe('One of its values'),
    }),
    output: z.array(AgentOption),
    cli: { args: ['session', 'option', 'value'], print: listOptions },
  }),
};

export const transcriptContract = defineContract({
  commands: transcriptCommands,
});
