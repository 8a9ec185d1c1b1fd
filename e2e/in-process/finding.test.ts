import { expect, test, vi } from 'vitest';
import { failsWith } from '../support/steps';
import { testCockpit } from './support/cockpit';
import { LONG_WORK } from './support/stand-in-agent';

test('the history is filtered by outcome and decider, alone or with words, and so is its export', async () => {
  const cockpit = await testCockpit();
  const { sandbox, project } = cockpit;
  await sandbox.cli('rule', 'add', '--cwd', project, '--prefix', '--', 'echo', 'ruled');
  const session = await cockpit.start('stand-in');
  await cockpit.converse(session, 'echo ruled');
  for (const [command, decide] of Object.entries({ 'echo yes': cockpit.allow, 'echo no': cockpit.deny })) {
    const { id } = await cockpit.send(session, command);
    await decide((await cockpit.pending())[0]);
    await cockpit.untilTurn(id, { state: 'completed' });
  }
  await cockpit.send(session, 'echo later');
  await cockpit.pending();

  const found = async (...flags: string[]) =>
    (await sandbox.cli('approval', 'history', ...flags)).map(({ summary }: { summary: string }) => summary);
  expect(await found('--outcome=allowed')).toEqual(['echo yes', 'echo ruled']);
  expect(await found('--outcome=denied')).toEqual(['echo no']);
  expect(await found('--outcome=waiting')).toEqual(['echo later']);
  expect(await found('--by=operator')).toEqual(['echo no', 'echo yes']);
  expect(await found('--by=rule', '--outcome=allowed')).toEqual(['echo ruled']);
  expect(await found('--by=device')).toEqual([]);
  expect((await sandbox.run(['approval', 'export', '--by=rule'])).stdout.trim().split('\n')).toHaveLength(1);
  await expect.poll(() => found('--search=echo', '--by=rule', '--limit=1')).toEqual(['echo ruled']);
});

test('approval list names the session and the age, and a wrapped command carries its whole script', async () => {
  const cockpit = await testCockpit();
  const command = `/bin/bash -lc 'echo "it'"'"'s"\nls'`;
  await cockpit.start('stand-in', command, { title: 'Fix login' });
  expect(await cockpit.pending()).toMatchObject([{ script: 'echo "it\'s"\nls', detail: { command } }]);
  const { stdout } = await cockpit.sandbox.run(['approval', 'list']);
  expect(stdout).toMatch(/^ID +SESSION +AGE +STATE.*\n\S+ +@1 Fix login +\d[\d hmins]+ pending/);
});

test('approval list tells what was allowed from what was denied', async () => {
  const { start, pending, call, untilSettled, sandbox } = await testCockpit();
  for (const verb of ['allow', 'deny'] as const) {
    await start('stand-in', `echo ${verb}`);
    const [{ id, fingerprint }] = await pending();
    await call(`approval.${verb}`, { id, fingerprint });
    await untilSettled(id, { state: 'delivered' });
  }
  const { stdout } = await sandbox.run(['approval', 'list', '--all']);
  for (const row of [/ allowed +command +echo allow/, / denied +command +echo deny/]) expect(stdout).toMatch(row);
});

test('send --wait says on standard error what it waits for, once for each change', async () => {
  const cockpit = await testCockpit();
  const said: string[] = [];
  const spy = vi.spyOn(console, 'error').mockImplementation((line) => void said.push(line));
  const session = await cockpit.start('stand-in', 'echo first');
  const [first] = await cockpit.pending();
  const sending = cockpit.sandbox.cli('send', session, LONG_WORK, '--wait');
  await expect.poll(() => said).toEqual([expect.stringMatching(/^wheelhouse: Queued: A request/)]);
  await cockpit.allow(first);
  await expect.poll(() => said.at(-1)).toMatch(/Waiting for you: .*approval show/);
  const [second] = await cockpit.pending();
  expect(said.at(-1)).toContain(second.id);
  await cockpit.allow(second);
  await expect.poll(() => said.at(-1)).toBe('wheelhouse: The agent is working.');
  (await cockpit.terminalOf(session)).agent.finish();
  expect(await sending).toMatchObject({ state: 'completed' });
  expect(said.filter((line, index) => line === said[index - 1])).toEqual([]);
  spy.mockRestore();
});

test('an archived session is found by its agent’s label, and resuming brings it back', async () => {
  const cockpit = await testCockpit();
  const { call } = cockpit;
  const session = await cockpit.start('stand-in', undefined, { mode: 'auto', title: 'Old' });
  await cockpit.converse(session, 'true');
  await call('session.archive', { session, stop: true });
  const { label } = (await call('agent.list', {})).find(({ name }) => name === 'stand-in')!;
  expect((await call('session.archived', { filter: label, limit: 9 })).sessions).toMatchObject([{ id: session }]);
  expect((await call('session.archived', { filter: 'claude code', limit: 9 })).sessions).toEqual([]);
  expect(await call('session.resume', { session })).toMatchObject({ archivedAt: null });
});

test('folders of one name are told apart by their parents, for as long as both are there', async () => {
  const { call, sandbox } = await testCockpit();
  const add = (path: string) => sandbox.cli('workspace', 'add', sandbox.folder(path));
  const names = async () => (await call('workspace.list', {})).map(({ name }) => name);
  const { id } = await add('shop/app');
  await add('webapp');
  const others = [await add('a/site/app'), await add('b/site/app')];
  expect(await names()).toEqual(['shop/app', 'webapp', 'a/site/app', 'b/site/app']);
  for (const other of others) await sandbox.cli('workspace', 'remove', other.id);
  const { events } = await call('events.list', { after: 0, limit: 1_000 });
  const heard = events.flatMap(({ event }) =>
    event.type === 'workspace.saved' && event.workspace.id === id ? event.workspace.name : [],
  );
  expect(heard).toEqual(['app', 'shop/app', 'app']);
});

test('bad input is refused in plain sentences', async () => {
  const { call, sandbox } = await testCockpit();
  const said = (message: string) => ({ error: { code: 'INVALID_INPUT', message } });
  expect(await sandbox.cli('device', 'pair', '')).toMatchObject(said('The name must not be empty.'));
  expect(await sandbox.cli('preferences', 'set', '--font-size=99', '--max-runs=few')).toMatchObject(
    said('The fontSize must be at most 32. The maxRuns must be a number.'),
  );
  expect(await sandbox.cli('session', 'rename', '@1', ' ')).toMatchObject(said('The title must not be blank.'));
  expect(await sandbox.cli('send', '@1', 'hi', '--callback=nowhere')).toMatchObject(
    failsWith('INVALID_INPUT', 'must be a web address'),
  );
  await expect(call('session.show', { id: 1 } as never)).rejects.toThrow(
    'The session is required. The input has no field "id".',
  );
});
