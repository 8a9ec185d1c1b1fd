import { flockHolders } from '../../platform/lock-files';
import type { AgentAdapter } from '../adapter';
import { withArguments } from '../identity/verify';
import { allowLists } from './allow-lists';
import { modeInArguments } from './arguments';
import { cachedModels } from './commands';
import { findInherited, findRollout, findRollouts, listPast, lockFile } from './files';
import { CodexIdentity, isCodex, isTerminalProgram } from './identity';
import { plan } from './launch';
import { whyNotLimited } from './limits';
import { lacksLogin } from './login';
import { MODES } from './modes';
import { RolloutReader } from './rollout-reader';
import { Rpc } from './rpc';
import { CodexWatcher } from './watcher';

export const codex: AgentAdapter = {
  name: 'codex',
  label: 'Codex',
  description: 'OpenAI’s coding agent, with your own login and settings.',
  icon: 'hexagon',
  installHint: 'Install it with: npm install -g @openai/codex',
  oldestVersion: '0.147.0',
  lacksLogin,
  modes: MODES,
  askMode: 'read-only',
  markers: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*|MANAGED_\w+)$/,
  configHome: { variable: 'CODEX_HOME', folder: '.codex' },
  stopSignals: ['SIGTERM'],
  projectSettings: ['.codex', '.agents', 'AGENTS.md', 'AGENTS.override.md'],
  program: () => 'codex',
  plan,
  whyNotLimited,
  modeInArguments,
  allowLists,
  listModels: cachedModels,
  sharedServer: {
    recognises: async (info) => isCodex(info) && (await withArguments(info)).args.includes('--managed-daemon'),
    howToRelease: (nativeId) =>
      'That is Codex’s daemon, which lets go a minute after the turn ends. ' +
      `If the turn still waits for an answer, give it in a shell, with: codex resume ${nativeId}`,
  },
  watch: (session) => new CodexWatcher(session),
  trustOption: /^ *(›)? +\d\. Trust and continue$/m,

  conversations: {
    refuseText: () => null,
    takesImages: true,
    canFork: () => true,
    canSteer: true,
    recognises: isTerminalProgram,
    identify({ agent, configHome, title }) {
      let rpc: Rpc | null = null;
      const connect = async (socket: string): Promise<Rpc | null> =>
        (rpc ??= await Rpc.connect(socket, () => undefined));
      const identity = new CodexIdentity({
        top: agent,
        configHome,
        socket: null,
        confirmed: null,
        title: () => Promise.resolve(title),
        connect,
      });
      return Object.assign(identity, { dispose: () => rpc?.close() });
    },
    resuming: {
      find: async (nativeId, configHome) => ((await findRollout(configHome, nativeId)) ? nativeId : null),
      holders: (nativeId, configHome) => flockHolders(lockFile(configHome, nativeId)),
    },
    newTurnReader: () => new RolloutReader(),
    log: {
      format: 'codex',
      find: (nativeId, configHome) => findRollouts(configHome, nativeId),
      findInherited,
      findSubagent: (id, _parentLog, configHome) => findRollouts(configHome, id),
    },
    listPast,
  },
};
