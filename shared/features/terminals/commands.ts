import * as z from 'zod';
import { defineCommand, Done } from '../../contract/command';
import { RecordId } from '../../contract/ids';

export const TerminalSize = z.strictObject({ cols: z.int().min(2).max(1000), rows: z.int().min(1).max(1000) });
export type TerminalSize = z.infer<typeof TerminalSize>;

export const MAX_PREVIEWS = 100;

/** A view is one client's window on a terminal. The client names it, and it closes with the connection. */
const OneView = z.strictObject({ view: z.string().min(1).max(100) });
const Colour = z.string().regex(/^#[0-9a-f]{6}$/i);

export const terminalCommands = {
  'terminal.open': defineCommand({
    summary: 'Start receiving a session’s screen and output. With no size, the terminal keeps the one it has.',
    input: OneView.extend({ sessionId: z.string().max(100), size: TerminalSize.optional() }),
    output: Done,
  }),
  'terminal.close': defineCommand({ summary: 'Stop receiving.', input: OneView, output: Done }),
  'terminal.ack': defineCommand({
    summary: 'Say how many more bytes were drawn. A view that falls behind gets a snapshot instead of the backlog.',
    input: OneView.extend({ bytes: z.int().min(0) }),
    output: Done,
  }),
  'terminal.resize': defineCommand({
    summary: 'Ask for a size. The latest request of any view wins.',
    input: OneView.extend({ size: TerminalSize }),
    output: Done,
  }),
  'terminal.write': defineCommand({
    summary: 'Type keys.',
    writes: true,
    evenWhenFull: true,
    input: OneView.extend({ keys: z.string().max(100_000), encoding: z.enum(['utf8', 'latin1']).default('utf8') }),
    output: Done,
  }),
  'terminal.paste': defineCommand({
    summary: 'Paste text, in brackets if the program asked for them.',
    writes: true,
    evenWhenFull: true,
    input: OneView.extend({
      text: z
        .string()
        .min(1)
        .max(1_000_000, 'Nothing was pasted: a paste is at most 1,000,000 characters. Drop a file instead'),
    }),
    output: Done,
  }),
  'terminal.paste-paths': defineCommand({
    summary: 'Paste the paths of files, each quoted for a shell.',
    writes: true,
    evenWhenFull: true,
    input: OneView.extend({
      paths: z
        .array(
          z
            .string()
            .max(4096)
            .regex(/^\P{Cc}+$/u, 'must not hold a line end or another control character'),
        )
        .min(1)
        .max(100),
    }),
    output: Done,
  }),
  'terminal.focus': defineCommand({
    summary: 'Say that a view got or lost the keyboard. A program that asked to know is told.',
    input: OneView.extend({ focused: z.boolean() }),
    output: Done,
  }),
  'terminal.previews': defineCommand({
    summary: 'The screens of some sessions as they are now, with their colours as escape sequences.',
    input: z.strictObject({ sessionIds: z.array(z.string().max(100)).max(MAX_PREVIEWS) }),
    output: z.record(RecordId, z.string()),
  }),
  'terminal.colours': defineCommand({
    summary: 'Set the colours that programs are told of when they ask.',
    input: z.strictObject({ foreground: Colour, background: Colour }),
    output: Done,
  }),
};
