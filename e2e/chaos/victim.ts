import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { connectToCockpit } from '../../main/foundation/api/connect';
import { dataFolder } from '../../main/foundation/files/data-folder';
import { readJsonFile } from '../../main/foundation/files/files';
import { Incarnation } from '../../main/platform/process-info';
import { incarnationOf, isAlive, listTree } from '../../main/platform/processes';
import { findHolders } from '../../main/terminals/holder/holder-host';
import type { Client } from '../../shared/protocol/client';
import { desktopEnvironment, ELECTRON, ROOT_FLAGS } from '../support/desktop';
import { readArguments } from '../support/processes';
import { ROOT, type Sandbox } from '../support/sandbox';

/** How each guard is taken out of the built code. */
const REMOVALS = {
  'idempotency keys': [/async once\((\w+),([^)]*)\)\{/g, '$&$1+=Math.random();'],
  fingerprints: [/function checkAnswer\((\w+),(\w+),\w+\)\{/g, '$&$2=$1.fingerprint;'],
  'one answer for each request': [/throw alreadySettled\(/g, 'void ('],
} as const;
export type Guard = keyof typeof REMOVALS;

function buildWithout(guard: Guard, root: string) {
  mkdirSync(root);
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(root, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  const [pattern, replacement] = REMOVALS[guard];
  const files = readdirSync(join(root, 'dist/main')).map((name) => join(root, 'dist/main', name));
  const holding = files.filter((file) => file.endsWith('.mjs') && readFileSync(file, 'utf8').search(pattern) >= 0);
  if (holding.length === 0) throw new Error(`The guard "${guard}" is not in the build`);
  for (const file of holding) writeFileSync(file, readFileSync(file, 'utf8').replace(pattern, replacement));
  return root;
}

function killOne(pids: number[], choose: (pids: number[]) => number) {
  try {
    return pids.length > 0 && process.kill(choose(pids), 'SIGKILL');
  } catch {
    return false;
  }
}

/** The app, or `serve` where there is no Electron, and the ways to kill parts of it. Each says whether it hit. */
export function victimIn(sandbox: Sandbox, without?: Guard) {
  const root = without ? buildWithout(without, join(sandbox.home, 'app')) : ROOT;
  let app: ChildProcess | undefined;
  let exited: Promise<unknown> = Promise.resolve();
  let connecting: Promise<Client> | undefined;

  async function connect(): Promise<Client> {
    for (const end = Date.now() + 60_000; Date.now() < end; await pause(30)) {
      const client = (await connectToCockpit(dataFolder(sandbox.env)).catch(() => null))?.client;
      if (client && (await client.call('status', {}).catch(() => null))) return client;
    }
    throw new Error('The app did not come back');
  }

  async function killWithin(tops: (Incarnation | null)[], pattern: RegExp, choose: (pids: number[]) => number) {
    const pids = [];
    const trees = await Promise.all(tops.map((top) => (top ? listTree(top) : [])));
    for (const { pid } of trees.flat()) if (pattern.test((await readArguments(pid)).join(' '))) pids.push(pid);
    return killOne(pids, choose);
  }
  /** Our tmux server, or else the holders. */
  async function keepers() {
    const server = await readJsonFile(join(sandbox.data, 'tmux-server.json'), Incarnation);
    return server ? [server] : (await findHolders(dataFolder(sandbox.env))).map(({ record }) => record.holder);
  }

  return {
    start() {
      const [program, args] = ELECTRON
        ? [ELECTRON, [root, ...ROOT_FLAGS]]
        : [process.execPath, [join(root, 'dist/main/cli.js'), 'serve']];
      app = spawn(program, args, { env: desktopEnvironment(sandbox), stdio: 'ignore' });
      exited = once(app, 'exit');
    },
    async client(): Promise<Client> {
      const tried = (connecting ??= connect());
      const client = await tried;
      if (!client.closedBy) return client;
      if (connecting === tried) connecting = undefined;
      return this.client();
    },
    async killApp() {
      const hit = app!.kill('SIGKILL');
      await exited;
      // Its socket may not have been seen to close yet.
      connecting = undefined;
      return hit;
    },
    killRenderer: async () => killWithin([await incarnationOf(app!.pid!)], /--type=renderer/, ([pid]) => pid),
    killInPanes: async (pattern: RegExp, choose: (pids: number[]) => number) =>
      killWithin(await keepers(), pattern, choose),
    async killKeeper(choose: (pids: number[]) => number) {
      const pids = [];
      for (const keeper of await keepers()) if (await isAlive(keeper)) pids.push(keeper.pid);
      return killOne(pids, choose);
    },
  };
}

export type Victim = ReturnType<typeof victimIn>;
