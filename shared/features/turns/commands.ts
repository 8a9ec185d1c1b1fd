import * as z from 'zod';
import { defineCommand, textField, type Command } from '../../contract/command';
import { RecordId } from '../../contract/ids';
import { MAX_MESSAGE_BYTES } from '../../contract/limits';
import { MAX_REASON_LENGTH } from '../approvals/commands';
import { OneSession } from '../sessions/commands';
import { Turn } from './model';

const OneTurn = z.strictObject({ turn: z.string().min(1).max(100).describe('The turn’s id') });
const Timeout = z
  .number()
  .positive()
  .max(2_000_000)
  .optional()
  .describe('Give up waiting after this many seconds, with exit code 2');

const changeTurn = (summary: string): Command<typeof OneTurn, typeof Turn> =>
  defineCommand({ summary, writes: true, cli: ['turn'], input: OneTurn, output: Turn });

export const turnCommands = {
  send: defineCommand({
    summary: 'Send a message as a turn. It waits until the agent is verified and free, and is written once.',
    writes: true,
    cli: ['session', 'text'],
    input: OneSession.extend({
      // Its own limit is in bytes, and is checked once its line ends are plain.
      text: textField('The message', MAX_MESSAGE_BYTES),
      callback: z
        .url({ protocol: /^https?$/ })
        .max(2_000)
        .optional()
        .describe('A URL for signed attention and completion events'),
    }),
    output: Turn.extend({ turnId: RecordId }),
  }),
  'turn.list': defineCommand({
    summary: 'List a session’s turns, oldest first.',
    cli: ['session'],
    input: OneSession,
    output: z.array(Turn),
  }),
  'turn.show': defineCommand({ summary: 'Show a turn.', cli: ['turn'], input: OneTurn, output: Turn }),
  'turn.wait': defineCommand({
    summary: 'Wait until a turn is over, asks a question, or becomes stalled or uncertain.',
    cli: ['turn'],
    input: OneTurn.extend({ timeout: Timeout }),
    output: Turn,
  }),
  'turn.respond': defineCommand({
    summary: 'Answer the question that a turn is waiting on.',
    writes: true,
    cli: ['turn', 'text'],
    input: OneTurn.extend({ text: textField('The answer', MAX_REASON_LENGTH) }),
    output: Turn,
  }),
  'turn.cancel': changeTurn('Take a turn out of the queue, or interrupt the agent’s work on it.'),
  'turn.renew': changeTurn('Give a quiet turn another 60 minutes. The limit of 12 hours stays.'),
  'turn.close': changeTurn('Stop following a turn. The agent is left as it is.'),
  'turn.retry-callback': changeTurn('Send a turn’s undelivered callback events again now.'),
};
