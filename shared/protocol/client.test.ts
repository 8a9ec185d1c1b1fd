import { expect, test } from 'vitest';
import { Client } from './client';

test('every listener hears a message although one throws, and the transport learns of the failure', () => {
  const client = new Client(() => undefined);
  const heard: string[] = [];
  client.listen(() => {
    throw new Error('A faulty listener');
  });
  client.listen(({ type }) => heard.push(type));
  expect(() =>
    client.receive({ type: 'event', seq: 1, at: 0, origin: { kind: 'cockpit' }, event: { type: 'agents.changed' } }),
  ).toThrow('faulty');
  expect(heard).toEqual(['event']);
});
