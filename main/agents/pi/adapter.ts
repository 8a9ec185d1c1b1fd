import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { newSocket } from '../../foundation/files/data-folder';
import { nullIfMissing } from '../../foundation/files/files';
import { run } from '../../platform/run';
import type { AgentAdapter, LaunchPlan, LaunchRequest, LoginProbe } from '../adapter';
import { addFlags, takeFlags, type Flags } from '../flags';
import { SETTINGS_VARIABLE, type ExtensionSettings } from './settings';
import { PiWatcher } from './watcher';

const PICKS_A_CONVERSATION: Flags = {
  '--continue': 'switch',
  '-c': 'switch',
  '--resume': 'switch',
  '-r': 'switch',
  '--session': 'value',
  '--session-id': 'value',
  '--fork': 'value',
};

async function findLog(nativeId: string, configHome: string): Promise<string[]> {
  const folder = join(configHome, 'sessions');
  const names = (await readdir(folder, { recursive: true }).catch(nullIfMissing)) ?? [];
  return names.filter((name) => name.endsWith(`_${nativeId}.jsonl`)).map((name) => join(folder, name));
}

async function plan({ command, mode, resume, configHome, folder }: LaunchRequest): Promise<LaunchPlan> {
  const [program = '', ...args] = command;
  const { taken, rest } = takeFlags(args, PICKS_A_CONVERSATION);
  const nativeId = resume ?? (taken.length > 0 ? null : randomUUID());
  const [log] = resume === null ? [] : await findLog(resume, configHome);
  const own = nativeId === null ? args : addFlags(rest, log ? ['--session', log] : ['--session-id', nativeId]);
  const settings: ExtensionSettings = { launcher: folder.launcher, socket: newSocket(folder), mode: mode ?? 'auto' };
  return {
    argv: [program, ...addFlags(own, ['--extension', join(folder.bin, 'pi-extension.mjs')])],
    environment: { [SETTINGS_VARIABLE]: JSON.stringify(settings) },
    nativeId,
    blank: nativeId !== null && !log,
    socket: settings.socket,
  };
}

/** It lists only the models whose provider has a login or a key. An argument can bring a key or a provider of its own. */
async function lacksLogin({ path, args, environment, cwd }: LoginProbe): Promise<boolean> {
  if (takeFlags(args, { '--api-key': 'value', '--extension': 'value', '-e': 'value' }).taken.length > 0) return false;
  const models = await run(path, ['--list-models'], { env: { ...environment, PI_OFFLINE: '1' }, cwd, input: '' });
  return models.startsWith('No models available');
}

export const pi: AgentAdapter = {
  name: 'pi',
  label: 'Pi',
  description: 'The minimal coding agent, with your own providers, extensions and settings.',
  icon: 'wrench',
  installHint: 'Install it with: npm install -g @earendil-works/pi-coding-agent',
  loginHint: 'Start a session of it, and type /login',
  lacksLogin,
  modes: { [ASK_MODE]: 'Asks before acting', auto: 'Never asks' },
  askMode: ASK_MODE,
  markers: /^PI_(CODING_AGENT|SESSION_ID|SESSION_FILE)$/,
  configHome: { variable: 'PI_CODING_AGENT_DIR', folder: '.pi/agent' },
  stopSignals: ['SIGTERM'],
  projectSettings: ['.pi'],
  hookTakes: ['reason', 'stop', 'edit'],
  program: () => 'pi',
  plan,
  watch: (session) => new PiWatcher(session),
  conversations: {
    refuseText: () => null,
    resuming: {
      find: async (nativeId, configHome) => ((await findLog(nativeId, configHome)).length > 0 ? nativeId : null),
      holders: () => Promise.resolve([]),
    },
    log: { format: 'pi', find: findLog, findSubagent: () => Promise.resolve([]) },
  },
};
