import { Command as Program } from 'commander';
import { expect, test } from 'vitest';
import { withNearSuggestions } from './suggestions';

function suggestedFor(word: string): string | undefined {
  const program = new Program().exitOverride().configureOutput({ outputError: () => undefined });
  program.option('--json').option('--prefix').option('--model');
  for (const name of 'session plugin update list job status search stop step'.split(' ')) program.command(name);
  try {
    program.parse([word], { from: 'user' });
  } catch (error) {
    return /Did you mean (.*)\?/.exec(withNearSuggestions((error as Error).message, ['--json']))?.[1];
  }
  throw new Error(`${word} is known`);
}

test.each([
  ['sesion', 'session'],
  ['sesoin', 'session'],
  ['Session', 'session'],
  ['ilst', 'list'],
  ['ls', 'list'],
  ['stp', 'step or stop'],
  ['--prefxi', '--prefix'],
  ['json', '--json'],
])('%s leads to %s', (typed, suggestion) => expect(suggestedFor(typed)).toBe(suggestion));

test.each(['version', 'login', 'create', 'start', '--module-x', '--code', 'x'])('nothing is near %s', (typed) =>
  expect(suggestedFor(typed)).toBeUndefined(),
);
