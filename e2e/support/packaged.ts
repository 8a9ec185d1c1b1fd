import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, expect } from '@playwright/test';
import { desktopEnvironment, ROOT_FLAGS } from './desktop';
import type { Sandbox } from './sandbox';

/** The folder of an unpacked Linux build, to test in place of the checkout. */
export const PACKAGED = process.env.TEST_PACKAGED;
/** The user to run it as, when that is not the test's. */
const UID = Number(process.env.TEST_UID) || undefined;

/** Takes Node off the PATH, and puts the app at `~/app`, where a test may replace it. */
export function preparePackaged({ home, env }: Sandbox) {
  const programs = join(home, 'system');
  mkdirSync(programs);
  for (const name of readdirSync('/usr/bin'))
    if (!/^(node|nodejs|npm|npx)$/.test(name)) symlinkSync(join('/usr/bin', name), join(programs, name));
  rmSync(join(home, 'tools/node'));
  env.PATH = programs;
  appendFileSync(join(home, '.bash_profile'), `export PATH="$HOME/tools:${programs}"\n`);
  symlinkSync(PACKAGED!, join(home, 'app'));
}

/** Through Chromium's own protocol, since Playwright's Electron launcher needs the inspector that a fuse turns off. */
export async function launchPackaged(sandbox: Sandbox) {
  const flags = ['--remote-debugging-port=0', ...(UID ? [] : ROOT_FLAGS)];
  const main = spawn(join(sandbox.home, 'app/wheelhouse-desktop'), flags, {
    uid: UID,
    gid: UID,
    cwd: sandbox.home,
    env: desktopEnvironment(sandbox),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(main, 'exit');
  let said = '';
  main.stderr.on('data', (chunk) => (said += chunk));
  await expect.poll(() => said).toMatch(/ws:\S+\n/);
  const context = (await chromium.connectOverCDP(/ws:\S+/.exec(said)![0])).contexts()[0]!;
  async function end(signal: NodeJS.Signals) {
    main.kill(signal);
    await exited;
  }
  return {
    page: context.pages()[0] ?? (await context.waitForEvent('page')),
    quit: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
  };
}
