import * as z from 'zod';
import { defineCommand, type Declared } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { Done, naming, OPERATOR_ONLY, pathField, Reference, textField } from '../../contract/fields';
import { MAX_WAIT_SECONDS } from '../../contract/limits';
import { TurnId } from '../../contract/ids';
import { MAX_MESSAGE_BYTES } from '../../contract/limits';
import { isSentBy } from '../../contract/origin';
import { list } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { MAX_REASON_LENGTH } from '../approvals/commands';
import { Question } from '../approvals/model';
import { OneSession, SessionRemoved } from '../sessions/feature';
import { MAX_IMAGES, MAX_TURN_BYTES, SlashCommand, Turn } from './model';
import { showTurn } from './print';

export const OneTurn = z.strictObject({ turn: naming('turn', 'The turn’s id') });
const Timeout = z
  .number()
  .positive()
  .max(MAX_WAIT_SECONDS)
  .optional()
  .describe('Give up waiting after this many seconds, with exit code 2');

/** With the questions that it waits on, if any. */
const ShownTurn = Turn.extend({ questions: z.array(Question).optional() });

const changeTurn = (summary: string): Declared<typeof OneTurn, typeof Turn> =>
  defineCommand({ summary, writes: true, input: OneTurn, output: Turn, cli: { args: ['turn'], print: showTurn } });

export const turnCommands = {
  send: defineCommand({
    summary: 'Send a message as a turn. It waits until the agent is verified and free, and is written once.',
    permission: 'turn.send',
    scope: 'reachable',
    writes: true,
    input: OneSession.extend({
      // Its own limit is in bytes, and is checked once its line ends are plain.
      text: textField('The message', MAX_MESSAGE_BYTES),
      images: z
        .array(pathField('An image'))
        .max(MAX_IMAGES)
        .optional()
        .meta({ description: 'An image to go with it', flag: 'image', ...OPERATOR_ONLY }),
      callback: z
        .url({ protocol: /^https?$/ })
        .max(2_000)
        .optional()
        .describe('A URL for signed attention and completion events')
        .meta(OPERATOR_ONLY),
      reference: Reference,
    }),
    output: Turn.extend({ turnId: TurnId }),
    cli: { args: ['session', 'text'], print: showTurn, startsTurn: true },
  }),
  'session.command': defineCommand({
    summary: 'Run one of the agent’s own slash commands, now. The agent has to be verified and free.',
    writes: true,
    input: OneSession.extend({ text: textField('The command, as "/compact"', MAX_TURN_BYTES) }),
    output: Done,
    cli: { args: ['session', 'text'], print: () => '' },
  }),
  'session.commands': defineCommand({
    summary: 'List the slash commands that a running agent is known to have.',
    input: OneSession,
    output: z.array(SlashCommand),
    cli: {
      args: ['session'],
      print: list<SlashCommand>(
        ['COMMAND', 'DOES'],
        ({ name, description }) => [`/${name}`, oneLine(description, 100)],
        'None is known.',
      ),
    },
  }),
  'session.files': defineCommand({
    summary: 'Find files in a session’s folder by a part of their path, the best match first.',
    input: OneSession.extend({ text: z.string().max(500).default('').describe('Letters that the path has, in order') }),
    output: z.array(z.string()),
    cli: { args: ['session', 'text'], print: (paths) => paths.join('\n') },
  }),
  'turn.list': defineCommand({
    summary: 'List a session’s turns, oldest first.',
    permission: 'turn.read',
    scope: 'reachable',
    input: OneSession,
    output: z.array(Turn),
    cli: {
      args: ['session'],
      print: list(
        ['ID', 'STATE', 'ORIGIN', 'TEXT'],
        ({ id, state, origin, text }) => [id, state, origin, oneLine(text, 60)],
        'It has had no turn.',
      ),
    },
  }),
  'turn.show': defineCommand({
    summary: 'Show a turn.',
    permission: 'turn.read',
    scope: 'reachable',
    input: OneTurn,
    output: ShownTurn,
    cli: { args: ['turn'], print: showTurn },
  }),
  'turn.wait': defineCommand({
    summary: 'Wait until a turn is over, asks a question, or becomes stalled or uncertain.',
    permission: 'turn.read',
    scope: 'reachable',
    input: OneTurn.extend({ timeout: Timeout }),
    output: ShownTurn,
    cli: { args: ['turn'], print: showTurn },
  }),
  'turn.respond': defineCommand({
    summary: 'Answer the question that a turn is waiting on. It never allows a request.',
    permission: 'turn.respond',
    scope: 'sent',
    writes: true,
    input: OneTurn.extend({
      text: textField('The answer', MAX_REASON_LENGTH),
      next: z
        .array(textField('', MAX_REASON_LENGTH))
        .max(20)
        .optional()
        .meta({ description: 'The answer to its next question, if it asks several' }),
    }),
    output: Turn,
    cli: { args: ['turn', 'text'], print: showTurn },
  }),
  'turn.steer': defineCommand({
    summary: 'Add a message to the turn that the agent is working on. Only Codex takes one.',
    writes: true,
    input: OneTurn.extend({ text: textField('The message', MAX_MESSAGE_BYTES) }),
    output: Turn,
    cli: { args: ['turn', 'text'], print: showTurn },
  }),
  'turn.cancel': defineCommand({
    summary: 'Take a turn out of the queue, or interrupt the agent’s work on it.',
    permission: 'turn.cancel',
    scope: 'reachable',
    writes: true,
    input: OneTurn.extend({ queued: z.boolean().optional().describe('Only if it has not been sent yet') }),
    output: Turn,
    redact: (turn, caller, permissions) =>
      caller.kind !== 'integration' || permissions.includes('turn.read') || isSentBy(turn, caller)
        ? turn
        : { ...turn, text: '', images: undefined, steering: undefined, reason: null, reference: null, result: null },
    cli: { args: ['turn'], print: showTurn },
  }),
  'turn.retry': defineCommand({
    summary: 'Retry a failed turn: send its message again, or "Continue" if the agent had begun on it.',
    writes: true,
    input: OneTurn.extend({
      atReset: z.boolean().optional().describe('Wait until the usage limit resets. Any other turn cancels it'),
    }),
    output: Turn,
    cli: { args: ['turn'], print: showTurn },
  }),
  'turn.renew': changeTurn('Give a quiet turn another 60 minutes. The limit of 12 hours stays.'),
  'turn.close': changeTurn('Stop following a turn. The agent is left as it is.'),
  'turn.retry-callback': changeTurn('Send a turn’s undelivered callback events again now.'),
};

const TurnSaved = z.object({ type: z.literal('turn.saved'), turn: Turn });

export const turnContract = defineContract({
  commands: turnCommands,
  groups: { turn: 'Messages to agents, and what came of them.' },
  events: [TurnSaved],
  errors: {
    TEXT_REFUSED: 'The message is empty, or the agent would take it for a key or a command.',
    TURN_NOT_FOUND: 'There is no such turn.',
    TURN_STATE: 'The command does not fit the turn’s state.',
    NOTHING_TO_RETRY: 'The turn has no undelivered callback.',
    NOT_SUBMITTED: 'The message was pasted, but Enter was not pressed.',
    NOT_INTERRUPTED: 'The turn could not be cancelled, and goes on. Interrupt it in its terminal.',
  },
  collections: {
    /** Those that are not over, and each session's latest to end since the snapshot. */
    turns: defineCollection(Turn, (on) => [
      on(TurnSaved, (all, { turn }) => {
        const isSuperseded = ({ sessionId, endedAt }: Turn): boolean =>
          sessionId === turn.sessionId && endedAt !== null;
        return withItem(
          turn.endedAt === null ? all : without(all, (each) => each.id !== turn.id && isSuperseded(each)),
          turn,
        );
      }),
      on(SessionRemoved, (all, { id }) => without(all, ({ sessionId }) => sessionId === id)),
    ]),
  },
});
