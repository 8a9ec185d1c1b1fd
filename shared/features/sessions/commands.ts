import * as z from 'zod';
import {
  defineCommand,
  Done,
  NoInput,
  pathField,
  SessionSelector,
  textField,
  type Command,
} from '../../contract/command';
import { Session } from './model';

export const MAX_TITLE_LENGTH = 500;
const MAX_ROLE_LENGTH = 100;

export const OneSession = z.strictObject({ session: SessionSelector });

export const changeSession = (summary: string): Command<typeof OneSession, typeof Session> =>
  defineCommand({ summary, writes: true, cli: ['session'], input: OneSession, output: Session });

export const sessionCommands = {
  'session.new': defineCommand({
    summary: 'Start an agent or a shell in a folder.',
    permission: 'session.create',
    writes: true,
    cli: [],
    input: z.strictObject({
      agent: z.string().min(1).max(100).describe('A name from "agent list"'),
      cwd: pathField('The folder; added as a workspace if it is in none'),
      title: textField('A fixed title instead of the automatic one', MAX_TITLE_LENGTH).optional(),
      mode: z
        .string()
        .max(100)
        .optional()
        .describe('"ask", or one of the agent\'s own modes; default: its own setting'),
      prompt: textField('The first message', 100_000).optional(),
      worktree: z.boolean().optional().describe('Work in a new git worktree, on a branch of its own'),
      branch: z.string().min(1).max(200).optional().describe('The new branch’s name; implies --worktree'),
      role: textField('Its part in the workspace’s group', MAX_ROLE_LENGTH).optional(),
    }),
    output: Session,
  }),
  'session.list': defineCommand({
    summary: 'List all sessions, archived ones too, most recently active first.',
    permission: 'session.read',
    cli: [],
    input: NoInput,
    output: z.array(Session),
  }),
  'session.archived': defineCommand({
    summary: 'List archived sessions, most recently active first, and count them all.',
    input: z.strictObject({
      filter: z.string().max(1_000).default('').describe('Words that its title, ref, agent, state or workspace has'),
      limit: z.int().min(0).max(100_000),
    }),
    output: z.object({ total: z.number(), sessions: z.array(Session) }),
  }),
  'session.show': defineCommand({
    summary: 'Show a session.',
    permission: 'session.read',
    cli: ['session'],
    input: OneSession,
    output: Session,
  }),
  'session.stop': { ...changeSession('End a session’s whole process tree.'), evenWhenFull: true },
  'session.archive': defineCommand({
    summary: 'Move a session to the archive. It keeps running unless stopped.',
    writes: true,
    cli: ['session'],
    input: OneSession.extend({ stop: z.boolean().optional().describe('Stop it first') }),
    output: Session,
  }),
  'session.unarchive': changeSession('Take a session out of the archive.'),
  'session.rename': defineCommand({
    summary: 'Give a session a fixed title.',
    writes: true,
    cli: ['session', 'title'],
    input: OneSession.extend({ title: textField('The new title', MAX_TITLE_LENGTH) }),
    output: Session,
  }),
  'session.role': defineCommand({
    summary: 'Give a session a role in its workspace’s group, for coordinators to choose by.',
    writes: true,
    cli: ['session', 'role'],
    input: OneSession.extend({ role: z.string().trim().max(MAX_ROLE_LENGTH).describe('Empty for none') }),
    output: Session,
  }),
  'session.mark-read': changeSession('Clear a session’s unread mark.'),
  'session.delete': {
    ...changeSession('Delete an ended session and its history. No file of yours is touched.'),
    evenWhenFull: true,
  },
  'session.read': defineCommand({
    summary: 'Print the end of a session’s terminal, or its last screen once it has ended.',
    permission: 'session.read',
    cli: ['session'],
    input: OneSession.extend({
      lines: z.int().min(1).max(10_000).default(200).describe('How many lines at most'),
    }),
    output: z.object({ text: z.string() }),
  }),
  'session.type': defineCommand({
    summary: 'Type raw keys into a session’s terminal. Enter is a carriage return.',
    writes: true,
    evenWhenFull: true,
    cli: ['session', 'text'],
    input: OneSession.extend({ text: z.string().min(1).max(100_000).meta({ description: 'The keys', cli: 'keys' }) }),
    output: Done,
  }),
};
