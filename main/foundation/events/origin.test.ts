import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, onTestFinished, test, vi } from 'vitest';
import { COCKPIT } from '../../../shared/contract/origin';
import { currentOrigin, doneWriting, onBehalfOf } from './origin';

function gate() {
  let open = (): void => undefined;
  return { opened: new Promise<void>((resolve) => (open = resolve)), open };
}

test('a write that only waits stops the tracking of promises, but not for another write', async () => {
  const disable = vi.spyOn(AsyncLocalStorage.prototype, 'disable');
  onTestFinished(() => disable.mockRestore());
  const [card, other] = [gate(), gate()];
  const waiting = onBehalfOf({ kind: 'agent', sessionId: 'a' }, async () => {
    doneWriting();
    await card.opened;
    return currentOrigin();
  });
  expect(disable).toHaveBeenCalledTimes(1);

  const writing = onBehalfOf({ kind: 'operator' }, () => other.opened.then(currentOrigin));
  card.open();
  expect(await waiting).toEqual(COCKPIT);
  expect(disable).toHaveBeenCalledTimes(1);
  other.open();
  expect(await writing).toEqual({ kind: 'operator' });
  expect(disable).toHaveBeenCalledTimes(2);
});
