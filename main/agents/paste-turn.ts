import { setTimeout as delay } from 'node:timers/promises';
import { CockpitError } from '../../shared/protocol/errors';
import type { GuardedInput } from '../terminals/terminal';
import type { Observation, WatchedSession } from './watcher';

const LOOK_INTERVAL_MS = 25;
// How long the screen may stay as it is before a paste counts as not taken.
const PASTE_TIMEOUT_MS = 5_000;

export const DRAFT = 'You have unsent text in its terminal';
export const BUSY = 'The agent is working';
const NOT_READY = 'The agent is not ready yet';
export const NO_SUBMIT_KEY = 'Its key bindings leave no key that Wheelhouse can press to send a message';
export const DIALOG = 'It needs you in the terminal';

/** Text as it compares after an agent has trimmed, wrapped, composed and cleaned it. */
export const comparable = (text: string): string => text.normalize('NFC').replace(/[\s\p{Cf}]/gu, '');

/** What Claude Code and Codex put in a message's text for each image that is pasted. */
export const IMAGE_MARK = /\[Image\s+#\d+\]/g;

/** As much of a message's end as any input box still shows, however it scrolls. */
export const visibleEnd = (text: string): string => comparable(text.trimEnd().split('\n').at(-1) ?? '').slice(-20);

export interface PasteRecipe {
  obstacle(): Promise<string | null>;
  /** Each is one paste. */
  pieces: string[];
  /** Whether the input box has taken all of it. */
  hasArrived(screen: string): boolean;
  /** Asked just before the keys that send it, which a dialog would take as its answer. */
  maySubmit(): Promise<boolean>;
  /** The keys that send it, where those are not always Enter. */
  submitKeys?: string;
}

export type Send = (input: GuardedInput) => Promise<void>;

/** Whether `holds` came true in that time. For what an agent shows only on its screen. */
export async function comesTrue(holds: () => Promise<boolean>, withinMs: number): Promise<boolean> {
  const deadline = performance.now() + withinMs;
  while (!(await holds())) {
    if (performance.now() > deadline) return false;
    await delay(LOOK_INTERVAL_MS);
  }
  return true;
}

/** Within `typeAutomatically`: pastes a message into an agent's input box, and sends it only if the box still has the keyboard. */
export async function pasteTurn(
  session: WatchedSession,
  send: Send,
  recipe: PasteRecipe,
  beforeFirstByte: () => void,
): Promise<void> {
  // Again, now that the operator's keys are held.
  const obstacle = await recipe.obstacle();
  if (obstacle) throw new CockpitError('AGENT_NOT_READY', obstacle);
  beforeFirstByte();
  for (const paste of recipe.pieces) await send({ paste });

  let [shown, changedAt] = ['', performance.now()];
  for (let screen = await session.terminal.read(); !recipe.hasArrived(screen); screen = await session.terminal.read()) {
    if (screen !== shown) [shown, changedAt] = [screen, performance.now()];
    if (performance.now() - changedAt > PASTE_TIMEOUT_MS) throw notSubmitted('it did not show in the input box');
    await delay(LOOK_INTERVAL_MS);
  }
  const { identity } = await session.verify();
  if (identity.outcome !== 'verified') throw notSubmitted('the process changed');
  if (!(await recipe.maySubmit())) throw notSubmitted('a dialog opened');
  await send({ keys: recipe.submitKeys ?? '\r' });
}

const notSubmitted = (cause: string): CockpitError =>
  new CockpitError('NOT_SUBMITTED', `It was pasted, but Enter was not pressed because ${cause}`);

export const notInterrupted = (cause: string): CockpitError =>
  new CockpitError('NOT_INTERRUPTED', `The turn goes on, since ${cause}. Interrupt it in its terminal.`);

/** What keeps a message from an agent in that state, if anything. */
export const obstacleIn = (activity: Observation['activity'] = 'unknown'): string | null =>
  ({ idle: null, working: BUSY, waiting: DIALOG, unknown: NOT_READY })[activity];
