import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../../shared/protocol/commands';
import { failsWith } from '../support/cockpit';
import { codeOf, connectDevice, phoneCockpit } from '../support/device';
import { CLI } from '../support/sandbox';

test('a device pairs once, decides under its name, outlasts a restart and is cut off when revoked', async () => {
  const cockpit = await phoneCockpit();
  const { sandbox, call, url, redeem } = cockpit;
  const { stdout } = await sandbox.run(['device', 'pair', 'Pixel']);
  expect(stdout).toMatch(/^[█▀▄ ]{30,}$/m);
  const code = codeOf(stdout.match(/^http.*/m)![0]);
  const { token } = await redeem(code);
  expect(await redeem(code)).toMatchObject({ status: 403, ...failsWith('CODE_REFUSED') });
  expect(await sandbox.cli('device', 'pair', 'Pixel')).toMatchObject(failsWith('NAME_TAKEN'));

  const session = await cockpit.start('practice', 'echo ran-$((1+1))');
  const [{ id, fingerprint }] = await cockpit.pending();
  await (await connectDevice(url, token)).call('approval.allow', { id, fingerprint });
  await cockpit.untilShown(session, 'ran-2');
  const { events } = await call('events.list', { after: 0, limit: 1_000 });
  expect(events.find(({ event }) => event.type === 'approval.saved' && event.approval.decision)?.origin).toMatchObject({
    kind: 'operator',
    device: { name: 'Pixel' },
  });

  await cockpit.kill();
  const stored = readdirSync(sandbox.data, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(sandbox.data, name), 'latin1'))
    .join();
  expect([stored.includes('Pixel'), stored.includes(token), stored.includes(code)]).toEqual([true, false, false]);
  await cockpit.reopen();
  const phone = await connectDevice(url, token);
  const other = await cockpit.pair('Tablet');
  expect(await phone.call('status', {})).toMatchObject({ device: { name: 'Pixel' } });
  expect((await sandbox.run(['device', 'list'])).stdout).toMatch(/Pixel +everything +connected/);

  await sandbox.cli('device', 'revoke', 'Pixel');
  expect(await phone.client.closed).toMatchObject({ code: 'DEVICE_REVOKED' });
  await expect((await connectDevice(url, token)).call('status', {})).rejects.toMatchObject({ code: 'DEVICE_REVOKED' });
  expect(await other.call('approval.show', { id })).toMatchObject({ decidedBy: 'operator', device: { name: 'Pixel' } });
  expect(await call('device.list', {})).toMatchObject([{ name: 'Tablet' }]);
  expect((await sandbox.run(['approval', 'history'])).stdout).toContain('operator on Pixel');
  for (const [flag, count] of Object.entries({ '--by=device': 1, '--device=pixel': 1, '--device=Tablet': 0 }))
    expect(await sandbox.cli('approval', 'history', flag), flag).toHaveLength(count);
  expect((await sandbox.run(['approval', 'export', '--format=csv'])).stdout).toContain('"Pixel"');
});

test('five wrong tries void a code, as do a newer code and cancelling it', async () => {
  const { call, redeem, url } = await phoneCockpit();
  const offer = async () => codeOf((await call('device.pair', { name: 'Pixel' })).url);
  const mistype = async (times: number) => {
    for (let count = 0; count < times; count++) expect(await redeem('wrong')).toMatchObject({ status: 403 });
  };
  const voided = await offer();
  await mistype(5);
  expect(await redeem(voided)).toMatchObject({ status: 429, ...failsWith('TOO_MANY_ATTEMPTS') });

  const cancelled = await offer();
  await call('device.cancel-pairing', {});
  expect(await redeem(cancelled)).toMatchObject({ status: 403 });

  const [older, newer] = [await offer(), await offer()];
  expect(await redeem(older)).toMatchObject({ status: 403 });
  await mistype(3);
  expect(await redeem('x'.repeat(2_000))).toMatchObject({ status: 413 });
  expect(await fetch(`${url}/pair`, { method: 'POST', body: '{' })).toMatchObject({ status: 400 });
  expect(await call('device.list', {})).toEqual([]);
  expect(await redeem(newer)).toMatchObject({ status: 200 });
});

test('a device manages neither devices nor the network, and no token fits the other door', async () => {
  const cockpit = await phoneCockpit();
  const phone = await cockpit.pair('Pixel');
  const reserved = Object.keys(commands).filter((name) => /^(phone|device|webhook)\./.test(name));
  expect(reserved).toHaveLength(12);
  for (const name of reserved)
    await expect(phone.call(name as never, {} as never), name).rejects.toMatchObject({ code: 'FORBIDDEN' });
  expect((await phone.call('capabilities', {})).commands.filter((name) => reserved.includes(name))).toEqual([]);
  expect((await phone.call('status', {})).url).toBeUndefined();

  const link = new URL(cockpit.served().url);
  const operator = await connectDevice(cockpit.url, link.hash.replace('#token=', ''));
  expect(await operator.client.closed).toMatchObject({ code: 'NOT_PAIRED' });
  expect(await (await connectDevice(link.origin, phone.token)).client.closed).toMatchObject({ code: 'UNAUTHORIZED' });
});

test('a device that is limited to approvals answers them, and learns and does nothing else', async () => {
  const cockpit = await phoneCockpit();
  const { call } = cockpit;
  const shell = await cockpit.start('shell', 'echo private', { title: 'private shell' });
  await call('preferences.set', { editor: 'private-editor' });
  await call('task.create', { cwd: cockpit.project, title: 'private task', spec: 'private' });
  await call('rule.add', { cwd: cockpit.project, argv: ['ls', 'private'] });
  await cockpit.start('practice', 'ls private', { title: 'private agent' });
  await expect.poll(() => call('approval.list', { all: true })).toMatchObject([{ state: 'delivered' }]);
  const asking = await cockpit.start('practice', 'echo ran-$((1+1))', { title: 'first' });
  const [{ id, fingerprint, takesEdit }] = await cockpit.pending();

  const phone = await cockpit.pair('Pixel', true);
  expect(await phone.call('status', {})).toMatchObject({ home: '', device: { approvalsOnly: true } });
  expect(await phone.call('snapshot', {})).toMatchObject({
    approvals: [{ id, takesEdit: !takesEdit }],
    sessions: [{ title: 'first', pane: null }],
  });
  await phone.call('events.follow', { after: 0 });
  await call('session.rename', { session: shell, title: 'still private' });
  await cockpit.start('practice', 'echo later', { title: 'second' });
  await expect.poll(() => phone.heard.join()).toMatch(/echo later.*"title":"second"/);

  const allowed =
    /^(status|snapshot|(events|host|draft)\.follow|draft\.set|approval\.(show|allow|deny|answer|set-aside|bring-back))$/;
  for (const name of Object.keys(commands).filter((each) => !allowed.test(each)))
    await expect(phone.call(name as never, {} as never), name).rejects.toMatchObject({ code: 'FORBIDDEN' });
  for (const more of [{ command: 'echo other' }, { grant: 'always' }])
    await expect(phone.call('approval.allow', { id, fingerprint, ...more })).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
  await phone.call('approval.allow', { id, fingerprint });
  await cockpit.untilShown(asking, 'ran-2');
  expect(phone.heard.filter((text) => text.includes('private'))).toEqual([]);
});

test('limiting a device ends what it was already following', async () => {
  const cockpit = await phoneCockpit();
  const before = await cockpit.pair('Pixel');
  await before.call('session.list', {});
  await cockpit.sandbox.cli('device', 'update', 'Pixel', '--approvals-only');
  expect(await before.client.closed).toMatchObject({ code: 'DEVICE_CHANGED' });
  const after = await connectDevice(cockpit.url, before.token);
  await expect(after.call('session.list', {})).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

test('the QR code is white on black, whatever the terminal’s colours', async () => {
  const { sandbox } = await phoneCockpit();
  sandbox.userTmux('new-session', '-d', '-y', '50', `'${process.execPath}' '${CLI}' device pair Pixel; cat`);
  await expect.poll(() => sandbox.userTmux('capture-pane', '-pe')).toMatch(/\x1b\[97m\x1b\[40m█/);
});
