import { expect, onTestFinished, test } from 'vitest';
import { testCockpit } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';
import { installWsl } from '../support/wsl';

test('a WSL distribution is offered, added, worked in and linked again after a restart', async () => {
  const cockpit = await testCockpit();
  const add = (name: string) => cockpit.call('host.add', { name, wsl: true });
  expect(await cockpit.call('host.suggest', { wsl: true })).toEqual([]);
  await expect(add('Debian')).rejects.toMatchObject({ code: 'NO_WSL', message: expect.stringContaining('Install') });

  const ubuntu = await installWsl(cockpit.sandbox);
  onTestFinished(() => cockpit.kill().then(() => ubuntu.dispose()));
  expect(await cockpit.call('host.suggest', { wsl: true })).toEqual(['Ubuntu-24.04', 'Debian']);
  await expect(add('Arch')).rejects.toMatchObject({ code: 'NO_WSL', message: expect.stringContaining('Arch') });
  await expect(add('Debian')).rejects.toMatchObject({ code: 'HOST_NOT_INSTALLED' });

  const name = 'Ubuntu-24.04';
  await cockpit.sandbox.cli('host', 'add', name, '--wsl', '--program', '~/my tools/wheelhouse');
  expect(await cockpit.call('host.suggest', { wsl: true })).toEqual(['Debian']);
  expect(await cockpit.call('host.forward', { name, port: 3000 })).toEqual({ url: 'http://127.0.0.1:3000' });
  await cockpit.kill();
  await cockpit.reopen();
  await expect.poll(() => cockpit.call('host.list', {})).toMatchObject([{ name, state: 'connected' }]);

  const project = ubuntu.folder();
  const flags = ['--host', name, '--agent', 'practice', '--cwd', project, '--prompt', 'echo made > made.txt'];
  await cockpit.sandbox.cli('session', 'new', ...flags);
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => readIfThere(project, 'made.txt')).toBe('made\n');
});
