import { expect, test } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { addHost } from '../support/linked';
import { repository } from '../support/repository';
import { webServer } from '../support/web-server';

const textAt = async (url: string) => (await fetch(url, { headers: { connection: 'close' } })).text();

test('each worktree runs the app on a port of its own, and running it again takes that port over', async () => {
  const { sandbox, call, start } = await testCockpit();
  const { path: cwd } = repository(sandbox);
  await start('shell', undefined, { cwd, branch: 'first' });
  const agent = await start('codex', undefined, { cwd });
  await start('shell', undefined, { cwd, branch: 'second' });
  expect(await sandbox.cli('worktree', 'run', 'first')).toEqual(failsWith('NO_RUN_COMMAND', '--run'));
  await sandbox.cli('workspace', 'configure', cwd, '--run-command', webServer('$PORT'));

  for (const worktree of ['first', 'second', 'first']) {
    const { id, cwd: folder } = await sandbox.cli('worktree', 'run', worktree);
    const { port } = await call('worktree.show', { worktree });
    await expect.poll(() => call('session.ports', { session: id })).toEqual([port]);
    expect(await textAt(`http://127.0.0.1:${port}`)).toBe(folder);
  }
  expect((await call('session.list', {})).filter(({ archivedAt }) => archivedAt)).toMatchObject([{ stopped: true }]);
  expect(await sandbox.cli('session', 'ports', agent)).toEqual([]);
});

test('a port on a host is forwarded to loopback here, until it is stopped or the app dies', async () => {
  const cockpit = await testCockpit();
  const { cli } = cockpit.sandbox;
  const build = await addHost(cockpit, 'build');
  const session = await build.start('shell', webServer('0'), { mode: undefined });
  await expect.poll(() => cli('session', 'ports', session)).toHaveLength(1);
  const [port] = await cli('session', 'ports', session);
  const forward = (...more: string[]) => cli('host', 'forward', 'build', String(port), ...more);

  for (const end of [() => forward('--stop'), () => cockpit.kill()]) {
    const { url } = await forward();
    // The host is this very machine, so its number is taken here.
    expect(url).toMatch(new RegExp(`^http://127.0.0.1:(?!${port}$)`));
    expect([await textAt(url), await forward()]).toEqual([build.project, { url }]);
    await end();
    await expect.poll(() => textAt(url).catch(() => 'closed')).toBe('closed');
  }
});
