import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done, ExportedFile, OneView, SessionSelector } from '../../contract/fields';
import { OneSession } from '../sessions/feature';
import { AgentOption } from './model';
import { listOptions } from './print';

export const transcriptCommands = {
  'transcript.open': defineCommand({
    summary: 'Send a session’s transcript so far, then each new entry, as `transcript` messages for this view.',
    stream: { closedBy: 'transcript.close' },
    input: OneView.extend({ sessionId: SessionSelector }),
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
  'session.transcript': defineCommand({
    summary: 'Print an ACP agent’s whole transcript.',
    input: OneSession.extend({ format: z.enum(['md', 'jsonl']).default('md').describe('Markdown or JSON Lines') }),
    output: ExportedFile,
    cli: { args: ['session'], print: ({ text }) => text, verbatim: true },
  }),
  'session.options': defineCommand({
    summary: 'List a running ACP agent’s mode and other options.',
    input: OneSession,
    output: z.array(AgentOption),
    cli: { args: ['session'], print: listOptions },
  }),
  'session.set-option': defineCommand({
    summary: 'Choose an ACP agent’s mode or another option. A resume applies it again.',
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
