import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { launchd, systemd } from '../../main/platform/service-managers';
import { failsWith, testCockpit, testSandbox } from '../support/cockpit';
import { readIfThere } from '../support/sandbox';

const ODD = ['/home/a "b" $HOME 100% <&>/wheelhouse', 'serve'];

test.runIf(which.sync('systemd-analyze', { nothrow: true }))(
  'systemd accepts the unit, with an odd path too',
  async () => {
    const { home, env } = await testSandbox();
    const unit = join(home, 'wheelhouse.service');
    writeFileSync(unit, systemd.file(ODD));
    const options = { env: { ...env, XDG_RUNTIME_DIR: home }, encoding: 'utf8' } as const;
    const { status, stderr } = spawnSync('systemd-analyze', ['--user', 'verify', unit], options);
    expect([status, stderr.includes('wheelhouse.service')]).toEqual([0, false]);
  },
);

test('launchd’s file is a property list with the exact arguments', () => {
  const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  const read = execFileSync('python3', ['-c', script], { input: launchd.file(ODD), encoding: 'utf8' });
  expect(JSON.parse(read)).toMatchObject({ ProgramArguments: ODD, KeepAlive: true });
});

test.runIf(process.platform === 'linux')(
  'the service is installed and removed, and no other file is touched',
  async () => {
    const { home, env, cli } = await testSandbox();
    const file = join(home, '.config/systemd/user/wheelhouse.service');
    // The sandbox has no user manager to reach.
    expect(await cli('service', 'install')).toEqual(failsWith('SERVICE_FAILED', 'systemctl'));
    expect(existsSync(file)).toBe(false);

    writeFileSync(join(home, 'tools/systemctl'), '#!/bin/sh\necho "$*" >> ~/calls\n', { mode: 0o755 });
    env.PATH = `${home}/tools:${env.PATH}`;
    expect(await cli('service', 'install')).toMatchObject({ installed: true, file });
    expect(await cli('service', 'status')).toEqual({ installed: true, file });
    expect(await cli('service', 'remove')).toEqual({ installed: false, file });
    expect(readIfThere(home, 'calls')).toMatch(
      /enable --now wheelhouse.service\n.*disable --now wheelhouse.service\n$/,
    );
    expect(existsSync(file)).toBe(false);

    await cli('service', 'install');
    appendFileSync(file, 'Nice=5\n');
    expect(await cli('service', 'remove')).toEqual(failsWith('SERVICE_FAILED', 'was edited'));
    expect(readIfThere(file)).toContain('Nice=5');
  },
);

test('the app takes over from the service and hands back, and a card lasts through both', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  await cockpit.start('practice', 'touch made');
  const [request] = await cockpit.pending();

  // As the service manager does, this starts it again whenever it exits.
  const loop = `while :; do "$0" serve --service >> ~/printed 2>&1 & echo $! > ~/pid; wait $!; done`;
  const manager = spawn('/bin/sh', ['-c', loop, join(sandbox.data, 'bin/wheelhouse')], { env: sandbox.env });
  onTestFinished(async () => void (manager.kill('SIGKILL') && (await once(manager, 'exit'))));
  const isServing = async () => (await sandbox.cli('status')).pid === Number(readIfThere(sandbox.home, 'pid'));

  await cockpit.served().stop();
  await expect.poll(isServing).toBe(true);
  await cockpit.reopen();
  expect(await cockpit.call('status', {})).toMatchObject({ pid: cockpit.served().pid });
  await cockpit.kill();
  await expect.poll(isServing).toBe(true);

  await sandbox.cli('approval', 'allow', request.id, '--fingerprint', request.fingerprint);
  await expect.poll(() => readIfThere(cockpit.project, 'made')).toBe('');
  expect(readIfThere(sandbox.home, 'printed')).toBe('');
});
