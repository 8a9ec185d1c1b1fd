import * as z from 'zod';
import { defineCommand, Done, ExportedFile } from '../../contract/command';
import { OneSession } from '../sessions/commands';
import { AgentOption } from './model';

const View = z.strictObject({ view: z.string().min(1).max(100) });

export const transcriptCommands = {
  'transcript.open': defineCommand({
    summary: 'Send a session’s transcript so far, then each new entry, as `transcript` messages for this view.',
    input: View.extend({ sessionId: z.string().max(100) }),
    output: Done,
  }),
  'transcript.close': defineCommand({ summary: 'Stop sending a transcript.', input: View, output: Done }),
  'session.transcript': defineCommand({
    summary: 'Print an ACP agent’s whole transcript.',
    cli: ['session'],
    input: OneSession.extend({ format: z.enum(['md', 'jsonl']).default('md').describe('Markdown or JSON Lines') }),
    output: ExportedFile,
  }),
  'session.options': defineCommand({
    summary: 'List a running ACP agent’s mode and other options.',
    cli: ['session'],
    input: OneSession,
    output: z.array(AgentOption),
  }),
  'session.set-option': defineCommand({
    summary: 'Choose an ACP agent’s mode or another option. A resume applies it again.',
    writes: true,
    cli: ['session', 'option', 'value'],
    input: OneSession.extend({
      option: z.string().max(200).describe('The option’s id'),
      value: z.string().max(500).describe('One of its values'),
    }),
    output: z.array(AgentOption),
  }),
};
