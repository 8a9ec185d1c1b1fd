import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { ownId } from '../../shared/lib/host-ids';
import { testCockpit } from '../support/cockpit';
import { phoneCockpit } from '../support/device';
import { addHost } from '../support/linked';

const draftFor = (owner: string, value: unknown) => ({ owner, name: 'message', value, revision: randomUUID() });

test('a draft goes with its owner, leaves no trace, and is not brought back by a late save', async () => {
  const { call, sandbox, project, start, pending, deny } = await testCockpit();
  const session = await start('practice', 'touch one');
  const [request] = await pending();
  const task = await call('task.create', { title: 'Tidy', spec: 'Tidy up', cwd: project });
  const schedule = await call('schedule.create', {
    name: 's',
    every: '1h',
    agent: 'practice',
    cwd: project,
    prompt: 'ls',
  });
  const ends: Record<string, () => Promise<unknown>> = {
    [request.id]: () => deny(request),
    [session]: () => call('session.stop', { session }).then(() => call('session.delete', { session })),
    [task.id]: () =>
      call('task.close', { task: task.id, revision: 1 }).then(() => call('task.delete', { task: task.id })),
    [schedule.id]: () => call('schedule.remove', { schedule: schedule.id }),
    [task.workspaceId!]: () => call('workspace.remove', { workspace: project }),
  };
  const isStored = (owner: string) => spawnSync('grep', ['-rqF', `secret of ${owner}`, sandbox.data]).status === 0;
  const save = (owner: string) => call('draft.set', draftFor(owner, `secret of ${owner}`), randomUUID());
  for (const owner of Object.keys(ends)) await save(owner);

  for (const [owner, end] of Object.entries(ends)) {
    expect(isStored(owner)).toBe(true);
    await end();
    expect(await save(owner)).toEqual({ kept: false });
    expect(isStored(owner)).toBe(false);
  }
  expect(await call('draft.list', {})).toEqual([]);
});

test('a write uses up the draft whose revision is its key, and only if it succeeds', async () => {
  const { call, start } = await testCockpit();
  const session = await start('practice');
  const draft = draftFor(session, 'ls');
  await call('draft.set', draft);
  await expect(call('send', { session: '@99', text: 'ls' }, draft.revision)).rejects.toThrow();
  expect(await call('draft.list', {})).toEqual([draft]);
  await call('send', { session, text: 'ls' }, draft.revision);
  expect(await call('draft.list', {})).toEqual([]);
});

test('a device has drafts of its own, which go when it is revoked', async () => {
  const { call, pair, sandbox } = await phoneCockpit();
  const phone = await pair('Pixel', true);
  await call('draft.set', draftFor('', 'from the desk'));
  expect(await phone.call('draft.follow', {})).toEqual([]);
  await call('draft.set', draftFor('', 'again from the desk'));
  await phone.call('draft.set', draftFor('', 'from the phone'));
  expect(phone.heard.join()).not.toContain('the desk');
  expect(await phone.call('draft.follow', {})).toMatchObject([{ value: 'from the phone' }]);

  await call('device.revoke', { device: 'Pixel' });
  expect(await call('draft.list', {})).toMatchObject([{ value: 'again from the desk' }]);
  expect(spawnSync('grep', ['-rqF', 'from the phone', sandbox.data]).status).toBe(1);
});

test('a draft for a host’s session is kept here, and goes when the host deletes the session', async () => {
  const cockpit = await testCockpit();
  const build = await addHost(cockpit, 'build');
  const session = await build.start('shell');
  expect(await cockpit.call('draft.set', draftFor(session, 'ls'))).toEqual({ kept: true });
  expect(await build.sandbox.cli('draft', 'list')).toEqual([]);
  await build.sandbox.cli('session', 'stop', ownId(session));
  expect(await cockpit.call('draft.list', {})).toHaveLength(1);
  await build.sandbox.cli('session', 'delete', ownId(session));
  await expect.poll(() => cockpit.call('draft.list', {})).toEqual([]);
});

test('what was typed on a card moves to the message box unless it was the answer, and a discarded draft leaves no trace', async () => {
  const { call, sandbox, start, pending } = await testCockpit();
  const write = (owner: string, reason: string) =>
    call('draft.set', { ...draftFor(owner, { reason, command: null, replies: [] }), name: 'answer' });
  const session = await start('practice', 'touch one');
  const [{ id, fingerprint }] = await pending();
  await write(id, 'Not now');
  await call('approval.deny', { id, fingerprint, reason: 'Not now' });
  expect(await call('draft.list', {})).toEqual([]);

  await call('send', { session, text: 'touch two' });
  await call('draft.set', draftFor(session, 'Also'));
  await write((await pending())[0].id, 'A considered reason');
  await call('session.stop', { session });
  expect(await call('draft.list', {})).toMatchObject([{ owner: session, value: 'Also\n\nA considered reason' }]);
  expect((await sandbox.run(['draft', 'list'])).stdout).toContain('Also\n\nA considered reason');

  await call('draft.set', draftFor(session, null));
  await expect
    .poll(() => spawnSync('grep', ['-rqF', '-D', 'skip', 'A considered reason', sandbox.data]).status)
    .toBe(1);
});
