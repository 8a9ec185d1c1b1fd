import { expect, test } from 'vitest';
import { phoneCockpit } from '../support/device';
import { addHost } from '../support/linked';

test('a host’s large request reaches a limited phone abridged, and is fetched whole through both', async () => {
  const cockpit = await phoneCockpit();
  const host = await addHost(cockpit, 'far');
  const phone = await cockpit.pair('Pixel', true);
  await phone.call('host.follow', {});
  const command = `: ${'word '.repeat(4_000)}THE-END`;
  await cockpit.send(await host.start('practice'), command);

  const [{ id, abridged }] = await cockpit.pending();
  expect(abridged).toBe(true);
  await expect.poll(() => phone.heard.join()).toContain('"abridged":true');
  expect(phone.heard.join()).not.toContain('THE-END');
  const { detail, fingerprint } = await phone.call('approval.show', { id });
  expect(detail).toMatchObject({ command });
  await phone.call('approval.allow', { id, fingerprint });
  await cockpit.untilSettled(id, { state: 'delivered' });
  const { stdout } = await cockpit.sandbox.run(['--host=far', 'approval', 'export']);
  expect(JSON.parse(stdout)).toMatchObject({ input: { command } });
});
