import { expect, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';

test('the practice agent leaves the keyboard to its command, and then takes it back', async () => {
  const cockpit = await testCockpit();
  const session = await cockpit.start('practice', 'echo $((1+1))-ready; read line; echo "$line" > got');
  await cockpit.allow((await cockpit.pending())[0]);
  await cockpit.untilShown(session, '2-ready');
  await cockpit.type(session, 'first line\r');
  await expect.poll(() => readIfThere(cockpit.project, 'got')).toBe('first line\n');
  await cockpit.send(session, 'echo again');
  expect(await cockpit.pending()).toMatchObject([{ detail: { command: 'echo again' } }]);
});
