import { paragraphs } from '../../shared/lib/text';

const INTRO = 'You were stopped while this waited for the operator, and have now been resumed:';
const REPEAT = 'It did not run. They have allowed it: make exactly that call again, then go on.';

/** What a resumed agent is told of a request that it never got an answer to. */
export const parkedAnswer = {
  allowed: (asked: string): string => paragraphs(INTRO, asked, REPEAT),
  denied: (asked: string, reason: string | null): string =>
    paragraphs(INTRO, asked, 'They denied it. Go on without it.', reason),
  answered: (answers: string[]): string => paragraphs(INTRO, ...answers, 'Go on with your work.'),
};

/** For agents that have no model to read it. Undefined for any other message, and null if nothing is to be repeated. */
export function callToRepeat(message: string): string | null | undefined {
  if (!message.startsWith(INTRO)) return undefined;
  return message.endsWith(REPEAT) ? message.slice(INTRO.length, -REPEAT.length).trim() : null;
}
