import { spawn, spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { desktopEnvironment } from '../../support/desktop';
import type { Sandbox } from '../../support/sandbox';

const WATCHER = 'org.kde.StatusNotifierWatcher';

/** Gives the sandbox's apps a session bus of their own with a tray on it, as KDE and Ubuntu have. */
export async function addTray(sandbox: Sandbox) {
  const folder = sandbox.folder('bus');
  const [socket, config] = [join(folder, 'socket'), join(folder, 'bus.conf')];
  // It names no service folder, so the bus starts no other program.
  writeFileSync(
    config,
    `<busconfig><listen>unix:path=${socket}</listen><policy context="default">
      <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
    </policy></busconfig>`,
  );
  sandbox.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${socket}`;
  const env = desktopEnvironment(sandbox);
  function start(program: string, ...args: string[]) {
    const child = spawn(program, args, { env, stdio: 'ignore' });
    onTestFinished(() => void child.kill());
  }
  function property(name: string) {
    const call = [
      '/StatusNotifierWatcher',
      'org.freedesktop.DBus.Properties.Get',
      `string:${WATCHER}`,
      `string:${name}`,
    ];
    return spawnSync('dbus-send', ['--print-reply', `--dest=${WATCHER}`, ...call], { env, encoding: 'utf8' }).stdout;
  }

  start('dbus-daemon', `--config-file=${config}`);
  await expect.poll(() => existsSync(socket)).toBe(true);
  start('gtk-sni-tray-standalone', '--watcher', '--bottom');
  await expect.poll(() => property('IsStatusNotifierHostRegistered')).toContain('true');
  return { hasIcon: () => property('RegisteredStatusNotifierItems').includes('string') };
}
