import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract } from '../../contract/feature';
import { textField } from '../../contract/fields';
import { OneSession } from '../sessions/feature';
import { Session } from '../sessions/model';
import { showSession } from '../sessions/print';

export const forkContract = defineContract({
  commands: {
    'session.fork': defineCommand({
      summary:
        'Continue a conversation in a new session, in the same folder. Another agent, or one that cannot fork, gets a brief.',
      writes: true,
      input: OneSession.extend({
        agent: z.string().min(1).max(100).optional().describe('Hand it to this agent; default: the same one'),
        prompt: textField('The new session’s first message', 10_000).optional(),
      }),
      output: Session,
      cli: { args: ['session'], print: showSession },
    }),
  },
  errors: {
    NOTHING_TO_FORK: 'Nothing has been said in the session yet.',
  },
});
