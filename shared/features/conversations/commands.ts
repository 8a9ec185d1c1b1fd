import * as z from 'zod';
import { defineCommand, NoInput, pathField } from '../../contract/command';
import { changeSession, OneSession } from '../sessions/commands';
import { BindingRecord, Evidence, FoundAgent, Identity, PastConversation, Session } from '../sessions/model';

const OneServer = z.strictObject({ socket: pathField('A tmux server’s socket; default: all of yours').optional() });
const OneFolder = z.strictObject({ cwd: pathField('The folder') });
const NativeId = z.string().min(1).max(200).describe('The agent’s own id of the conversation');

export const Verification = Identity.extend({ evidence: z.array(Evidence), history: z.array(BindingRecord) });
export type Verification = z.infer<typeof Verification>;

/** Which conversation a session holds, and bringing conversations in from elsewhere or from the past. */
export const conversationCommands = {
  'session.verify': defineCommand({
    summary: 'Check now which process and conversation a session holds, and show the evidence.',
    cli: ['session'],
    input: OneSession,
    output: Verification,
  }),
  'session.confirm': defineCommand({
    summary: 'Say which of its candidate conversations a session holds, where the evidence cannot.',
    writes: true,
    cli: ['session', 'conversation'],
    input: OneSession.extend({ conversation: NativeId }),
    output: Session,
  }),
  'session.resume': {
    ...changeSession('Start an ended session again, on its exact conversation and with its own settings.'),
    permission: 'session.restore' as const,
  },
  'session.resume-all': defineCommand({
    summary: 'Resume every session that was lost, as in a reboot.',
    writes: true,
    cli: [],
    input: NoInput,
    output: z.array(z.object({ session: Session, error: z.string().nullable() })),
  }),
  'session.discover': defineCommand({
    summary: 'List the agents that run in your own tmux.',
    cli: [],
    input: OneServer,
    output: z.array(FoundAgent),
  }),
  'session.adopt': defineCommand({
    summary: 'Bring an agent from your own tmux into the rail, without restarting it.',
    writes: true,
    cli: ['pane'],
    input: OneServer.extend({
      pane: z
        .string()
        .regex(/^%\d+$/, 'must be a pane id such as %3')
        .describe('The pane’s id'),
    }),
    output: Session,
  }),
  'session.release': changeSession('Let go of an adopted session. It keeps running in your tmux.'),
  'session.past': defineCommand({
    summary: 'List the agents’ earlier conversations in a folder that are not sessions yet.',
    cli: [],
    input: OneFolder,
    output: z.array(PastConversation),
  }),
  'session.import': defineCommand({
    summary: 'Make a folder’s earlier conversations into sessions that can be resumed.',
    writes: true,
    cli: [],
    input: OneFolder.extend({
      conversation: z.array(NativeId).max(1_000).optional().describe('Only this one; default: all'),
    }),
    output: z.array(Session),
  }),
};
