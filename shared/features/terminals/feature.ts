import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { Done, OneView, SessionSelector } from '../../contract/fields';
import { RecordId } from '../../contract/ids';
import { hostOf, ownId } from '../../lib/host-ids';

export const TerminalSize = z.strictObject({ cols: z.int().min(2).max(1000), rows: z.int().min(1).max(1000) });
export type TerminalSize = z.infer<typeof TerminalSize>;

export const MAX_PREVIEWS = 100;

const Colour = z.string().regex(/^#[0-9a-f]{6}$/i);

const terminalCommands = {
  'terminal.open': defineCommand({
    summary: 'Start receiving a session’s screen and output. With no size, the terminal keeps the one it has.',
    stream: { closedBy: 'terminal.close' },
    input: OneView.extend({ sessionId: SessionSelector, size: TerminalSize.optional() }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  'terminal.close': defineCommand({
    summary: 'Stop receiving.',
    stream: 'close',
    input: OneView,
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  'terminal.ack': defineCommand({
    summary: 'Say how many more bytes were drawn. A view that falls behind gets a snapshot instead of the backlog.',
    stream: 'use',
    input: OneView.extend({ bytes: z.int().min(0) }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  'terminal.resize': defineCommand({
    summary: 'Ask for a size. The latest request of any view wins.',
    stream: 'use',
    input: OneView.extend({ size: TerminalSize }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  'terminal.write': defineCommand({
    summary: 'Type keys.',
    stream: 'use',
    writes: true,
    evenWhenFull: true,
    input: OneView.extend({ keys: z.string().max(100_000), encoding: z.enum(['utf8', 'latin1']).default('utf8') }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  'terminal.paste': defineCommand({
    summary: 'Paste text, in brackets if the program asked for them.',
    stream: 'use',
    writes: true,
    evenWhenFull: true,
    input: OneView.extend({
      text: z
        .string()
        .min(1)
        .max(1_000_000, 'Nothing was pasted: a paste is at most 1,000,000 characters. Drop a file instead'),
    }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  'terminal.paste-paths': defineCommand({
    summary: 'Paste the paths of files, each quoted for a shell.',
    stream: 'use',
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
    whileStarting: true,
    cli: null,
  }),
  'terminal.focus': defineCommand({
    summary: 'Say that a view got or lost the keyboard. A program that asked to know is told.',
    stream: 'use',
    input: OneView.extend({ focused: z.boolean() }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
  'terminal.previews': defineCommand({
    summary: 'The screens of some sessions as they are now, with their colours as escape sequences.',
    input: z.strictObject({ sessionIds: z.array(SessionSelector).max(MAX_PREVIEWS) }),
    output: z.record(RecordId, z.string()),
    hosts: {
      spansHosts: true,
      withinMs: 300,
      ask(input, host) {
        const sessionIds = input.sessionIds.filter((id) => hostOf(id) === host).map(ownId);
        return sessionIds.length > 0 ? { sessionIds } : null;
      },
      merge: (answers) => Object.fromEntries(answers.flatMap((previews) => Object.entries(previews))),
    },
    cli: null,
  }),
  'terminal.colours': defineCommand({
    summary: 'Set the colours that programs are told of when they ask.',
    input: z.strictObject({ foreground: Colour, background: Colour }),
    output: Done,
    whileStarting: true,
    cli: null,
  }),
};

export const terminalContract = defineContract({
  commands: terminalCommands,
  errors: {
    NO_TMUX: 'This needs tmux, which is not installed.',
    TMUX_TIMEOUT: 'The tmux server does not answer.',
    TMUX_FAILED: 'tmux refused, and the message has what it said.',
    TMUX_GONE: 'The connection to tmux closed.',
    TMUX_TOO_OLD: 'Adopting needs tmux 3.3a or later.',
    TMUX_VERSION: 'Your sessions run in a version of tmux that is no longer installed.',
    TERMINAL_NOT_READY: 'The terminal could not be opened, or takes no input now, as in copy mode.',
    NOT_A_TERMINAL: '`session attach` must be run in a terminal.',
  },
});
