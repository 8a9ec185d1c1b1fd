import { expect, test } from 'vitest';
import type { CommandName } from '../../shared/protocol/commands';
import { KeyedClient } from './keyed-client';

/** The key of a call whose connection ends before its reply. */
async function keyOfLost(name: CommandName) {
  let key: string | undefined;
  const client = new KeyedClient((call) => (key = call.key));
  const call = client.call(name, {});
  client.close();
  await expect(call).rejects.toMatchObject({ code: 'DISCONNECTED' });
  return key;
}

test('a write repeats its key only as the retry of the write just before it', async () => {
  const first = await keyOfLost('rule.pause');
  expect(first).toBeDefined();
  for (const name of ['status', 'draft.set', 'terminal.write'] as const) expect(await keyOfLost(name)).toBeUndefined();
  expect(await keyOfLost('rule.pause')).toBe(first);
  await keyOfLost('rule.resume');
  expect(await keyOfLost('rule.pause')).not.toBe(first);
});
