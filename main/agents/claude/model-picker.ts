import { CockpitError } from '../../../shared/protocol/errors';
import type { Terminal } from '../../terminals/terminal';
import { comesTrue, comparable, type Send } from '../paste-turn';
import { inputBox } from './screen';

const REDRAW_MS = 10_000;
const MAX_OPTIONS = 12;
const DOWN = '\x1b[B';
const ESCAPE = '\x1b';
const FOR_THIS_SESSION = comparable('s to use this session only');

/** The selected option of a menu that has the keyboard. */
const selectedIn = (screen: string): string | undefined =>
  inputBox(screen) === null ? [...screen.matchAll(/^ +❯ \d+\. (\S+)/gm)].at(-1)?.[1] : undefined;

/**
 * Chooses in the menu that `/model` has just opened, for this session only. `/model NAME` would also change the user's
 * default. Each key is pressed only on the screen that it is meant for.
 */
export async function pickModel(terminal: Terminal, send: Send, name: string): Promise<void> {
  let screen = '';
  const until = (holds: () => boolean): Promise<boolean> =>
    comesTrue(async () => {
      screen = await terminal.read();
      return holds();
    }, REDRAW_MS);
  const isPicker = (): boolean => selectedIn(screen) !== undefined && comparable(screen).includes(FOR_THIS_SESSION);
  const refusal = (cause: string): CockpitError =>
    new CockpitError('AGENT_NOT_READY', `The model was not changed. ${cause}.`);

  if (!(await until(isPicker))) throw refusal('Choose it in the terminal');
  for (let step = 0; selectedIn(screen)?.toLowerCase() !== name; step++) {
    const before = selectedIn(screen);
    await send({ keys: step === MAX_OPTIONS ? ESCAPE : DOWN });
    if (step === MAX_OPTIONS) throw refusal(`Claude Code's menu has no "${name}"`);
    if (!(await until(() => isPicker() && selectedIn(screen) !== before))) throw refusal('Choose it in the terminal');
  }
  await send({ keys: 's' });
  // Once there is a history, it warns that the new model has to read that again.
  const asksAgain = (): boolean => screen.includes('Switch model?') && selectedIn(screen) === 'Yes,';
  await until(() => asksAgain() || inputBox(screen) !== null);
  if (asksAgain()) await send({ keys: '1' });
  if (!(await until(() => inputBox(screen) !== null))) throw refusal('Claude Code asks something in its terminal');
}
