import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { naming, textField } from '../../contract/fields';
import { paragraphs } from '../../lib/text';
import { Turn } from '../turns/model';
import { showTurn } from '../turns/print';

/** How many messages from agents a session takes in a row. */
export const MAX_MEMBER_MESSAGES = 10;

const OneMember = z.strictObject({ session: naming('session', 'Its id or @ref, from "task members"', 200) });

export const memberContract = defineContract({
  groups: { member: 'For agents: the other agents of their workspace.' },
  commands: {
    'member.read': defineCommand({
      summary:
        'Read the latest messages to another agent of your workspace, and its replies. It waits until the operator or a rule allows it.',
      callers: ['agent'],
      scope: 'reachable',
      input: OneMember.extend({ turns: z.int().min(1).max(50).default(5).describe('How many turns at most') }),
      output: z.array(Turn),
      cli: {
        args: ['session'],
        print: (turns) =>
          paragraphs(...turns.flatMap((turn) => [turn.text.replace(/^/gm, '> '), showTurn(turn)])) ||
          'It has had no turn.',
      },
    }),
    'member.send': defineCommand({
      summary:
        'Send another agent of your workspace a message, under your name. It waits until the operator or a rule allows it. A reply comes as a message to you once your turn has ended.',
      callers: ['agent'],
      scope: 'reachable',
      writes: true,
      resumable: { request: (input) => ['member.send', input] },
      input: OneMember.extend({ text: textField('The message', 20_000) }),
      output: Turn,
      cli: { args: ['session', 'text'], print: showTurn },
    }),
  },
  errors: {
    MESSAGE_LIMIT: 'The session has had too many messages from agents in a row.',
  },
});
