import { basename, join } from 'node:path';
import { isShell } from '../../platform/processes';
import type { AgentAdapter } from '../adapter';
import { allowLists } from './allow-lists';
import { AttachedWatcher, listBackground } from './background';
import { MODELS } from './commands';
import { findResumable, findTranscript, listPast } from './conversations';
import { userHooks } from './hook-settings';
import { modeInArguments, plan, shellVariables } from './launch';
import { whyNotLimited } from './limits';
import { lacksLogin } from './login';
import { refuseText } from './message';
import { recordedVerdict } from './requests';
import { claudeIdentity, holdersOf } from './session-file';
import { subagentsFolder } from './subagents';
import { ClaudeTurnReader } from './turn-reader';
import { ClaudeWatcher } from './watcher';

export const claude: AgentAdapter = {
  name: 'claude',
  label: 'Claude Code',
  description: 'Anthropic’s coding agent, with your own login and settings.',
  icon: 'asterisk',
  installHint: 'Install it with: npm install -g @anthropic-ai/claude-code',
  oldestVersion: '2.1.200',
  loginHint: 'Start a session of it, and type /login',
  lacksLogin,
  modes: {
    manual: 'Asks before acting',
    acceptEdits: 'Accepts edits',
    plan: 'Plan mode',
    auto: 'Auto mode',
    dontAsk: 'Denies without asking',
    bypassPermissions: 'Bypasses permissions',
  },
  askMode: 'manual',
  markers:
    /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE)|CLAUDE_CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT|EXECPATH|SSE_PORT|MESSAGING_\w+))$/,
  configHome: { variable: 'CLAUDE_CONFIG_DIR', folder: '.claude' },
  stopSignals: ['SIGTERM'],
  detachesCommands: true,
  projectSettings: ['.claude', '.claude.json', '.mcp.json', 'CLAUDE.md', 'CLAUDE.local.md'],
  hookTakes: ['reason', 'stop', 'edit'],
  program: () => 'claude',

  plan,
  whyNotLimited,
  shellVariables,
  modeInArguments,
  listModels: () => MODELS,
  watch: (session) => (session.launch.background ? new AttachedWatcher(session) : new ClaudeWatcher(session)),
  trustOption: /^ *(❯)? +Yes, I trust this (?:folder|repository)$/m,
  userHooks,
  allowLists,

  conversations: {
    refuseText,
    takesImages: true,
    canFork: () => true,
    recognises: (candidate) =>
      [candidate.name, basename(candidate.args[0] ?? '')].includes('claude') &&
      !isShell({ ...candidate, name: basename(candidate.args[0] ?? '') }) &&
      !candidate.args.some((word) => word === '-p' || word === '--print'),
    identify: ({ agent, configHome }) => claudeIdentity(configHome, agent),
    resuming: { find: findResumable, restartsBlank: true, holders: holdersOf, verdictOn: recordedVerdict },
    newTurnReader: () => new ClaudeTurnReader(),
    log: {
      format: 'claude',
      find: async (nativeId, configHome) => [(await findTranscript(configHome, nativeId)) ?? []].flat(),
      findSubagent: (id, parentLog) => Promise.resolve([join(subagentsFolder(parentLog), `agent-${id}.jsonl`)]),
    },
    background: { list: listBackground, stopArguments: (id) => ['stop', id] },
    listPast,
  },
};
