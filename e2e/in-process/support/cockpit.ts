import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { registerAdapter } from '../../../main/agents/registry';
import { ALL_MIGRATIONS, assemble } from '../../../main/app/assemble';
import { localCallers } from '../../../main/app/credentials';
import { connectToCockpit } from '../../../main/foundation/api/connect';
import { serveSocket } from '../../../main/foundation/api/socket-server';
import { newToken } from '../../../main/foundation/crypto/secrets';
import { dataFolder, prepareDataFolder } from '../../../main/foundation/files/data-folder';
import { backgroundFailures } from '../../../main/foundation/log/log';
import { fixedShell } from '../../../main/foundation/shell/user-shell';
import { openStore } from '../../../main/foundation/store/database';
import type { Client } from '../../../shared/protocol/client';
import { CockpitError } from '../../../shared/protocol/errors';
import { cockpitSteps, connectWith } from '../../support/steps';
import { APP_FOLDER } from './app-folder';
import { commandLine } from './command-line';
import { ManualTime } from './manual-time';
import { standInAdapter } from './stand-in-agent';
import { StandInTerminals } from './stand-in-terminals';

registerAdapter(standInAdapter);

/** A throw-away home, with an environment built from nothing. */
function createHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'wh-')));
  const data = join(home, 'data');
  const env: Record<string, string> = {
    HOME: home,
    // A resume looks here for agents, and so never at the developer's own tmux.
    TMUX_TMPDIR: home,
    SHELL: '/bin/sh',
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    WHEELHOUSE_HOME: data,
  };
  function folder(name = 'project', { branch = '' } = {}) {
    const path = join(home, name);
    mkdirSync(path, { recursive: true });
    if (branch) execFileSync('git', ['init', '--quiet', '--initial-branch', branch], { cwd: path, env });
    return path;
  }
  return { home, data, env, folder, ...commandLine(home, data) };
}

async function startApp({ home, env }: ReturnType<typeof createHome>, time: ManualTime, terminals: StandInTerminals) {
  const folder = dataFolder(env);
  prepareDataFolder(folder);
  const { db } = await openStore(folder.database, ALL_MIGRATIONS);
  // No test here cuts the power.
  db.pragma('synchronous = OFF');
  const status = {
    ...{ pid: process.pid, version: '0.0.0', home: folder.home, userHome: home },
    ...{ tmuxSocket: null, withoutTmux: null, readOnly: null, notice: null, url: null, diskFull: null },
  };
  const clock = time.newClock();
  const app = assemble({
    db,
    clock,
    folder,
    appFolder: APP_FOLDER,
    environment: env,
    shell: fixedShell(env),
    terminals,
    status,
  });
  await app.load();
  await app.start();
  const tokens = { operator: newToken(), hook: newToken() };
  writeFileSync(folder.operatorToken, tokens.operator);
  const socket = await serveSocket(folder.apiSocket, app.dispatcher, localCallers(tokens, app));
  return {
    db,
    client: (await connectToCockpit(folder)).client,
    /** The store closes first, so that, as in a crash, nothing that was under way is recorded. */
    async kill() {
      if (!db.open) return;
      db.close();
      socket.close();
      await app.close();
    },
  };
}

/**
 * Every feature in this process, behind the real dispatcher, socket and store, with stand-ins for the terminals, the
 * agent and the clock. A bug in background work fails the test.
 */
export async function testCockpit() {
  const sandbox = createHome();
  const project = sandbox.folder();
  const time = new ManualTime();
  const terminals = new StandInTerminals(time);
  const failures: unknown[] = [];
  const onFailure = (error: unknown) => /connection is not open/.test(String(error)) || failures.push(error);
  backgroundFailures.on('failure', onFailure);
  let app = await startApp(sandbox, time, terminals);
  onTestFinished(async () => {
    backgroundFailures.off('failure', onFailure);
    await app.kill();
    await terminals.loseAll();
    rmSync(sandbox.home, { recursive: true, force: true, maxRetries: 3 });
    // One with a code is an expected failure, such as that of git in a repository that the test broke.
    expect(failures.filter((error) => !(error instanceof CockpitError))).toEqual([]);
  });
  const call: Client['call'] = (...args) => app.client.call(...args);

  const cockpit = {
    ...cockpitSteps(call, project),
    sandbox,
    project,
    time,
    terminals,
    db: () => app.db,
    connect: (token: string) => connectWith(sandbox, token),
    kill: () => app.kill(),
    reopen: async () => void (app = await startApp(sandbox, time, terminals)),
    restart: () => cockpit.kill().then(cockpit.reopen),

    /** A session's terminal, with its agent and its token, once it is open. */
    async terminalOf(session: string) {
      await cockpit.until(session, { process: 'live' });
      return terminals.recovered.get(session)!;
    },
  };
  return cockpit;
}

export type TestCockpit = Awaited<ReturnType<typeof testCockpit>>;
