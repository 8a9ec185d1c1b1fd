import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { folderField, NoInput, pathField } from '../../contract/fields';
import { list } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { CHANGES_SESSION, OneSession } from '../sessions/feature';
import { FoundAgent, PastConversation, Session, Verification } from '../sessions/model';
import { listSessions, showSession } from '../sessions/print';
import { showVerification } from './print';

const OneServer = z.strictObject({ socket: pathField('A tmux server’s socket; default: all of yours').optional() });
const OneFolder = z.strictObject({ cwd: folderField('The folder') });
const NativeId = z.string().min(1).max(200).describe('The agent’s own id of the conversation');

/** Which conversation a session holds, and bringing conversations in from elsewhere or from the past. */
const conversationCommands = {
  'session.verify': defineCommand({
    summary: 'Check now which process and conversation a session holds, and show the evidence.',
    sessionAction: true,
    input: OneSession,
    output: Verification,
    cli: { args: ['session'], print: showVerification },
  }),
  'session.confirm': defineCommand({
    summary: 'Confirm which conversation a session holds, when Wheelhouse cannot tell.',
    writes: true,
    input: OneSession.extend({ conversation: NativeId }),
    output: Session,
    cli: { args: ['session', 'conversation'], print: showSession },
  }),
  'session.resume': defineCommand({
    summary: 'Start an ended session again, on its exact conversation and with its own settings.',
    ...CHANGES_SESSION,
    permission: 'session.restore',
    scope: 'launchable',
    sessionAction: true,
  }),
  'session.resume-all': defineCommand({
    summary: 'Resume every session that was lost, as in a reboot.',
    writes: true,
    input: z.strictObject({
      restart: z.boolean().optional().describe('First end Wheelhouse’s tmux server, and with it all that runs there'),
    }),
    output: z.array(z.object({ session: Session, error: z.string().nullable() })),
    cli: {
      print: list(
        ['REF', 'RESULT'],
        ({ session, error }) => [session.ref, error ?? 'Resumed'],
        'No lost session can be resumed.',
      ),
    },
  }),
  'session.lost-access': defineCommand({
    summary: 'List the workspaces that sessions in tmux can no longer read. "session resume-all --restart" mends that.',
    input: NoInput,
    output: z.array(z.string()),
    cli: { print: list(['FOLDER'], (path) => [path], 'Sessions can read every workspace that Wheelhouse can.') },
  }),
  'session.discover': defineCommand({
    summary: 'List the agents that run in your own tmux, and Claude Code’s background sessions.',
    input: OneServer,
    output: z.array(FoundAgent),
    cli: {
      print: list(
        ['PANE OR ID', 'PLACE', 'AGENT', 'IDENTITY', 'FOLDER', 'SOCKET'],
        (each) => [
          each.background?.id ?? each.paneId,
          each.background ? `background: ${oneLine(each.background.title, 40)}` : each.place,
          each.agent,
          each.sessionId ? 'adopted' : each.identity.outcome,
          oneLine(each.cwd, 200),
          each.socket,
        ],
        'No agent was found in your tmux or in the background.',
      ),
    },
  }),
  'session.adopt': defineCommand({
    summary: 'Bring an agent from your own tmux into the rail, without restarting it.',
    writes: true,
    input: OneServer.extend({
      pane: z
        .string()
        .regex(/^%\d+$/, 'must be a pane id such as %3')
        .describe('The pane’s id'),
    }),
    output: Session,
    cli: { args: ['pane'], print: showSession },
  }),
  'session.open-background': defineCommand({
    summary: 'Open one of Claude Code’s background sessions in a terminal here. It keeps running there.',
    writes: true,
    input: z.strictObject({
      background: z.string().min(1).max(100).describe('Claude Code’s own id for it, as "session discover" lists it'),
      move: z.boolean().default(false).describe('Stop it there, and resume it here with cards and messages'),
    }),
    output: Session,
    cli: { args: ['background'], print: showSession },
  }),
  'session.release': defineCommand({
    summary: 'Let go of an adopted session. It keeps running in your tmux.',
    ...CHANGES_SESSION,
    sessionAction: true,
    cli: { ...CHANGES_SESSION.cli, cancelsQueued: () => true },
  }),
  'session.past': defineCommand({
    summary: 'List the agents’ earlier conversations in a folder that are not sessions yet.',
    input: OneFolder,
    output: z.array(PastConversation),
    cli: {
      print: list(
        ['CONVERSATION', 'AGENT', 'LAST USED', 'TITLE'],
        ({ nativeId, agent, at, title }) => [nativeId, agent, new Date(at).toISOString().slice(0, 10), title],
        'No earlier conversation was found there.',
      ),
    },
  }),
  'session.import': defineCommand({
    summary: 'Make a folder’s earlier conversations into sessions that can be resumed.',
    writes: true,
    input: OneFolder.extend({
      conversation: z.array(NativeId).max(100_000).optional().describe('Only this one; default: all'),
      progress: z.boolean().optional().meta({ description: 'Send progress messages meanwhile', cli: 'terminal' }),
    }),
    output: z.array(Session),
    cli: { print: listSessions('There was nothing to import.') },
  }),
};

export const conversationContract = defineContract({
  commands: conversationCommands,
  errors: {
    NOT_ADOPTED: 'The session is not in your own tmux, so it cannot be released.',
    NOT_A_CANDIDATE: 'The evidence rules out the conversation that you confirmed.',
    PANE_NOT_FOUND: 'No agent was found in that pane, or the pane changed meanwhile.',
    PANE_AMBIGUOUS: 'Several tmux servers have an agent in that pane. Choose one with `--socket`.',
    NOT_RESUMABLE: 'There is no conversation to resume, or the agent cannot resume one.',
    RESUME_BLOCKED: 'Another process may have the conversation open. `details.blockers` lists them.',
  },
});
