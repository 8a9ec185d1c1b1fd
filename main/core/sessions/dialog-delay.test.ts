import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Observation } from '../../agents/watcher';
import { CARD_ALLOWANCE_MS, DialogDelay } from './dialog-delay';

const ASKING: Observation = { activity: 'waiting', dialog: 'It asks', expectsCard: true };

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watched({ showing = null as string | null, onRefresh = undefined as Observation | undefined } = {}) {
  const shown: string[] = [];
  const report = (observation: Observation) => {
    const { activity, dialog } = delay.filter(observation);
    if (activity && shown.at(-1) !== (dialog ?? activity)) shown.push(dialog ?? activity);
  };
  const delay = new DialogDelay(showing, { report, refresh: async () => onRefresh && report(onRefresh) });
  return { shown, report, delay };
}

test('a dialog shows once it has had time to get a card, however often it is seen meanwhile', async () => {
  const { shown, report } = watched();
  report(ASKING);
  await vi.advanceTimersByTimeAsync(CARD_ALLOWANCE_MS - 1);
  report(ASKING);
  report({ mode: 'plan' });
  expect(shown).toEqual(['working']);
  await vi.advanceTimersByTimeAsync(1);
  expect(shown).toEqual(['working', 'It asks']);
});

test('a dialog that can get no card, or that showed before a restart, shows at once', () => {
  const [form, restarted] = [watched(), watched({ showing: 'It asks' })];
  form.report({ activity: 'waiting', dialog: 'A form' });
  restarted.report(ASKING);
  expect([form.shown, restarted.shown]).toEqual([['A form'], ['It asks']]);
});

test('a dialog never shows if a last look finds it closed', async () => {
  const { shown, report } = watched({ onRefresh: { activity: 'idle' } });
  report(ASKING);
  await vi.runAllTimersAsync();
  expect(shown).toEqual(['working', 'idle']);
});

test('an answer hides the dialog, which comes back only if it stays open', async () => {
  const [closing, staying] = [watched({ showing: 'It asks' }), watched({ showing: 'It asks' })];
  for (const { delay, report } of [closing, staying]) {
    delay.startOver();
    report(ASKING);
  }
  closing.report({ activity: 'idle' });
  await vi.runAllTimersAsync();
  expect(closing.shown).toEqual(['working', 'idle']);
  expect(staying.shown).toEqual(['working', 'It asks']);
});

test('a dialog that follows another with no look between them gets its own time', async () => {
  const { shown, report, delay } = watched({ showing: 'It asks' });
  const [first, second] = [1, 2].map((dialogOpenedAt) => ({ ...ASKING, dialogOpenedAt })) as [Observation, Observation];
  report(first);
  expect([first, second].map((each) => delay.isOverFor(each))).toEqual([true, false]);
  report(second);
  await vi.advanceTimersByTimeAsync(CARD_ALLOWANCE_MS - 1);
  expect(shown).toEqual(['It asks', 'working']);
  await vi.advanceTimersByTimeAsync(1);
  expect(shown).toEqual(['It asks', 'working', 'It asks']);
  expect(delay.isOverFor(second)).toBe(true);
});
