import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import {
  Done,
  folderField,
  NoInput,
  OPERATOR_ONLY,
  Reference,
  SessionSelector,
  textField,
} from '../../contract/fields';
import { SessionId, WorkspaceId } from '../../contract/ids';
import { ModelName } from '../agents/model';
import { isListed, Session } from './model';
import { listSessions, showSession } from './print';

export const MAX_TITLE_LENGTH = 500;
export const MAX_ROLE_LENGTH = 100;

export const OneSession = z.strictObject({ session: SessionSelector });

/** A write that takes a session, and gives it back. */
export const CHANGES_SESSION = {
  writes: true as const,
  input: OneSession,
  output: Session,
  cli: { args: ['session' as const], print: showSession },
};

export const sessionCommands = {
  'session.new': defineCommand({
    summary: 'Start an agent or a shell in a folder.',
    permission: 'session.create',
    scope: 'launchable',
    writes: true,
    input: z.strictObject({
      agent: z.string().min(1).max(100).describe('A name from "agent list"'),
      cwd: folderField('The folder; added as a workspace if it is in none'),
      title: textField('A fixed title instead of the automatic one', MAX_TITLE_LENGTH).optional(),
      mode: z
        .string()
        .max(100)
        .optional()
        .describe('"ask", or one of the agent\'s own modes; default: its own setting')
        .meta(OPERATOR_ONLY),
      model: ModelName.optional().describe('The model, by the agent’s name for it; default: its own setting'),
      prompt: textField('The first message', 100_000).optional(),
      worktree: z.boolean().optional().describe('Work in a new git worktree, on a branch of its own'),
      branch: z.string().min(1).max(200).optional().describe('The new branch’s name; implies --worktree'),
      // The set-up command runs unasked on whatever is checked out.
      base: z
        .string()
        .min(1)
        .max(200)
        .optional()
        .describe('The branch, tag or commit to start from; implies --worktree')
        .meta(OPERATOR_ONLY),
      checkout: z
        .string()
        .min(1)
        .max(200)
        .optional()
        .describe('An existing branch to work on, local or remote; implies --worktree')
        .meta(OPERATOR_ONLY),
      role: textField('What it is for, such as "reviewer"', MAX_ROLE_LENGTH).optional(),
      reference: Reference,
    }),
    output: Session,
    cli: { print: showSession },
  }),
  'session.list': defineCommand({
    summary: 'List all sessions, archived ones too, most recently active first.',
    hosts: { listOf: 'sessions', keep: isListed, order: (a, b) => b.lastActivityAt - a.lastActivityAt },
    permission: 'session.read',
    scope: 'workspace',
    input: NoInput,
    output: z.array(Session),
    cli: { print: listSessions('No sessions. Start one with: wheelhouse session new --agent practice') },
  }),
  'session.archived': defineCommand({
    summary: 'List archived sessions, most recently active first, and count them all.',
    input: z.strictObject({
      filter: z.string().max(1_000).default('').describe('Words that its title, ref, agent, state or workspace has'),
      limit: z.int().min(0).max(100_000),
    }),
    output: z.object({ total: z.number(), sessions: z.array(Session) }),
    cli: null,
  }),
  'session.show': defineCommand({
    summary: 'Show a session.',
    hosts: { replicaOf: 'sessions' },
    permission: 'session.read',
    scope: 'workspace',
    input: OneSession,
    output: Session,
    cli: { args: ['session'], print: showSession },
  }),
  'session.stop': defineCommand({
    summary: 'End a session’s whole process tree.',
    ...CHANGES_SESSION,
    evenWhenFull: true,
    sessionAction: true,
    cli: { ...CHANGES_SESSION.cli, cancelsQueued: () => true },
  }),
  'session.archive': defineCommand({
    summary: 'Move a session to the archive. It keeps running unless stopped.',
    sessionAction: true,
    writes: true,
    input: OneSession.extend({ stop: z.boolean().optional().describe('Stop it first') }),
    output: Session,
    cli: { args: ['session'], print: showSession, cancelsQueued: ({ stop }) => stop === true },
  }),
  'session.unarchive': defineCommand({
    summary: 'Take a session out of the archive.',
    ...CHANGES_SESSION,
    sessionAction: true,
  }),
  'session.rename': defineCommand({
    summary: 'Give a session a fixed title.',
    writes: true,
    input: OneSession.extend({ title: textField('The new title', MAX_TITLE_LENGTH) }),
    output: Session,
    cli: { args: ['session', 'title'], print: showSession },
  }),
  'session.role': defineCommand({
    summary: 'Say what a session is for, such as "reviewer". Coordinators choose by it.',
    writes: true,
    input: OneSession.extend({ role: z.string().trim().max(MAX_ROLE_LENGTH).describe('Empty for none') }),
    output: Session,
    cli: { args: ['session', 'role'], print: showSession },
  }),
  'session.mark-read': defineCommand({
    summary: 'Clear a session’s unread mark, and take its outcome out of the inbox.',
    ...CHANGES_SESSION,
    cli: { args: ['session'], print: () => '' },
  }),
  'session.delete': defineCommand({
    summary: 'Delete an ended session and its history. No file of yours is touched.',
    ...CHANGES_SESSION,
    evenWhenFull: true,
    sessionAction: true,
    cli: { args: ['session'], print: ({ ref }) => `Deleted ${ref}.` },
  }),
  'session.read': defineCommand({
    summary: 'Print the end of a session’s terminal, or its last screen once it has ended.',
    sessionAction: true,
    permission: 'session.read',
    scope: 'workspace',
    input: OneSession.extend({
      lines: z.int().min(1).max(10_000).default(200).describe('How many lines at most'),
    }),
    output: z.object({ text: z.string() }),
    cli: { args: ['session'], print: ({ text }) => text },
  }),
  'session.type': defineCommand({
    summary: 'Type raw keys into a session’s terminal. Enter is a carriage return.',
    writes: true,
    evenWhenFull: true,
    input: OneSession.extend({ text: z.string().min(1).max(100_000).meta({ description: 'The keys', cli: 'keys' }) }),
    output: Done,
    cli: { args: ['session', 'text'], print: () => '' },
  }),
};

const SessionSaved = z.object({ type: z.literal('session.saved'), session: Session });
export const SessionRemoved = z.object({
  type: z.literal('session.removed'),
  id: SessionId,
  workspaceId: WorkspaceId.nullable(),
});

export const sessionContract = defineContract({
  commands: sessionCommands,
  groups: { session: 'Agents and shells, each in a terminal.' },
  events: [SessionSaved, SessionRemoved],
  errors: {
    SESSION_NOT_FOUND: 'No session matches. `details.candidates` lists some that exist.',
    SESSION_AMBIGUOUS: 'Several sessions match. `details.candidates` lists them.',
    SESSION_ENDED: 'The session has ended.',
    SESSION_LIVE: 'The session is still running.',
    STOP_FAILED: 'One of the session’s processes could not be ended.',
    WOULD_DELETE_SESSIONS:
      'The shorter retention would delete `details.sessions` at once. Confirm with `--delete-sessions`.',
    IDENTITY_UNVERIFIED:
      'Wheelhouse cannot prove which agent and conversation the terminal holds, so nothing was typed.',
  },
  collections: {
    /** Of the archived ones that have ended, only some. */
    sessions: defineCollection(Session, (on) => [
      on(SessionSaved, (all, { session }) => withItem(all, session)),
      on(SessionRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});
