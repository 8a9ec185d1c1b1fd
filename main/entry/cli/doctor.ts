import { existsSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import which from 'which';
import { describeHealth, type Health } from '../../../shared/features/agents/model';
import { toFailure } from '../../../shared/protocol/errors';
import { adapterOf, AGENT_MARKERS, AGENT_NAMES, AgentRegistry, nameOf, type AgentChoice } from '../../agents/registry';
import { diagnoseAgent } from '../../agents/registry/health';
import { withCockpit } from '../../foundation/api/connect';
import { checkSocketPath, type DataFolder } from '../../foundation/files/data-folder';
import { diskWarning } from '../../foundation/files/disk';
import { whyGitIsTooOld } from '../../foundation/git/version';
import { askUserShell } from '../../foundation/shell/user-shell';
import { platform } from '../../platform/platform';
import { run } from '../../platform/run';
import { findPerl } from '../../terminals/notifications/pane-filter';
import { findTmux } from '../../terminals/tmux/find-tmux';
import { hasOurSession, reachPrivateServer } from '../../terminals/tmux/private-server';
import { clientFor } from '../../terminals/tmux/server-record';

export interface Check {
  name: string;
  /** A warning limits what Wheelhouse can do; an error keeps it from running. */
  level: 'ok' | 'warning' | 'error';
  message: string;
}

async function check(
  name: string,
  levelOnFailure: Check['level'],
  probe: () => Promise<string> | string,
): Promise<Check> {
  try {
    return { name, level: 'ok', message: await probe() };
  } catch (error) {
    return { name, level: levelOnFailure, message: toFailure(error).message };
  }
}

function fail(message: string): never {
  throw new Error(message);
}

const describeLast = (name: string, health: Health): string =>
  `${describeHealth(health)} That is its last check. To repeat it: wheelhouse agent check ${name}`;

async function checkDataFolder(folder: DataFolder): Promise<string> {
  let nearest = folder.home;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  await access(`${nearest}/.`, constants.W_OK);
  checkSocketPath(folder);
  const warning = diskWarning(nearest);
  return warning ? fail(warning) : folder.home;
}

/** In a process of its own, since a native module that was built for another runtime crashes its host. */
async function checkNativeModule(name: string, use: string): Promise<string> {
  const script = `const loaded = require(${JSON.stringify(createRequire(import.meta.url).resolve(name))}); ${use}`;
  await run(process.execPath, ['-e', script]).catch(() =>
    fail(
      `${name} does not load on Node ${process.version}. In Wheelhouse’s folder, run: node scripts/native-modules.mjs`,
    ),
  );
  return 'loads';
}

/** Works with no cockpit running, since that is when it is needed. */
export async function diagnose(folder: DataFolder): Promise<Check[]> {
  const shell = await askUserShell(process.env, AGENT_MARKERS, AGENT_NAMES);
  const { environment, problem: shellProblem } = shell;
  const registry = new AgentRegistry(shell, folder);
  const plugins = (await registry.plugins()).filter(({ errors }) => errors.length > 0);
  const agents = (await registry.bases()).filter((choice) => !adapterOf(choice).needsProfile);

  // A running cockpit has the profiles, and knows what sessions have found.
  const known = await withCockpit(folder, (client) => client.call('agent.list', {})).catch(() => []);
  const profiles = known.flatMap(({ name, kind, health }) => (kind === 'profile' && health ? [{ name, health }] : []));

  async function checkAgent(choice: AgentChoice): Promise<string> {
    const diagnosis = await diagnoseAgent(registry, choice);
    if (diagnosis.state !== 'fine') fail(describeHealth(diagnosis));
    const last = known.find(({ name }) => name === nameOf(choice))?.health;
    if (last?.state === 'logged-out') fail(describeLast(nameOf(choice), last));
    const { script, path } = await registry.commandFor(choice);
    return script ? 'an alias or function of your shell' : (path ?? '');
  }

  return Promise.all([
    check('Data folder', 'error', () => checkDataFolder(folder)),
    check('SQLite', 'error', () => checkNativeModule('better-sqlite3', 'new loaded(":memory:")')),
    check('node-pty', 'warning', () => checkNativeModule('node-pty', '')),
    check('tmux', 'warning', async () => {
      const tmux = await findTmux(environment);
      if ('problem' in tmux) return `${tmux.problem} Terminals run under holders instead.`;
      if (!(await findPerl(environment))) fail('Programs’ notifications in tmux need perl, which was not found.');
      return `${tmux.version} at ${tmux.program}`;
    }),
    check('tmux server', 'error', async () => {
      const server = await reachPrivateServer(folder);
      if (!server) return 'not running';
      await hasOurSession({
        program: await clientFor(folder, server, environment.WHEELHOUSE_TMUX || 'tmux'),
        socket: folder.tmuxSocket,
      }).catch((error: Error) => fail(`${error.message} Its pid is ${server.pid}.`));
      return `answers, pid ${server.pid}`;
    }),
    check('Login shell', 'warning', () => (shellProblem ? fail(shellProblem) : platform.shell.loginShell(environment))),
    check('git', 'warning', async () => {
      const program = await which('git', { path: environment.PATH }).catch(() =>
        fail('Not found, so no branch is shown.'),
      );
      const tooOld = await whyGitIsTooOld(environment);
      return tooOld ? fail(tooOld) : program;
    }),
    ...agents.map((choice) => check(adapterOf(choice).label, 'warning', () => checkAgent(choice))),
    ...profiles.map(({ name, health }) =>
      check(`Profile ${name}`, 'warning', () =>
        health.state === 'fine' ? 'fine at its last check' : fail(describeLast(name, health)),
      ),
    ),
    ...plugins.map(({ file, errors }) => check('Plugin', 'warning', () => fail(`${file}: ${errors.join('; ')}`))),
    check('Cockpit', 'warning', async () => {
      const { pid, readOnly, notice } = await withCockpit(folder, (client) => client.call('status', {}));
      const problem = readOnly ?? notice;
      return problem ? fail(problem) : `running, pid ${pid}`;
    }),
  ]);
}
