import { ASK_MODE } from '../../../shared/features/agents/model';
import { takeFlags } from '../flags';
import { acpAdapter } from './adapter';
import { openCodePermissions } from './opencode-permissions';

export const gemini = acpAdapter({
  name: 'gemini',
  label: 'Gemini CLI',
  description: 'Google’s coding agent, over ACP, with your own login and settings.',
  icon: 'sparkles',
  installHint: 'Install it with: npm install -g @google/gemini-cli',
  modes: { default: 'Asks before acting', autoEdit: 'Accepts edits', plan: 'Plan mode', yolo: 'Never asks' },
  askMode: 'default',
  markers: /^GEMINI_CLI(_NO_RELAUNCH)?$/,
  projectSettings: ['.gemini', 'GEMINI.md'],
  modeInArguments(args) {
    const chosen = takeFlags(args, { '-y': 'switch', '--yolo': 'switch', '--approval-mode': 'value' }).taken.at(-1);
    return chosen ? (chosen.value ?? 'yolo').replace('auto_edit', 'autoEdit') : null;
  },
  program: 'gemini',
  args: ['--acp'],
  loginHint: 'Run "gemini" in a shell and log in',
});

export const opencode = acpAdapter({
  name: 'opencode',
  label: 'OpenCode',
  description: 'The open-source coding agent, over ACP, with your own providers and settings.',
  icon: 'code',
  installHint: 'Install it with: npm install -g opencode-ai',
  modes: { [ASK_MODE]: 'Asks before acting', build: 'Build', plan: 'Plan mode' },
  askMode: ASK_MODE,
  permissions: openCodePermissions,
  serverPassword: 'OPENCODE_SERVER_PASSWORD',
  markers: /^OPENCODE(_PID|_CLIENT)?$/,
  projectSettings: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  program: 'opencode',
  args: ['acp'],
  loginHint: 'Run "opencode auth login" in a shell',
});

export const anyAcpAgent = acpAdapter({
  name: 'acp',
  label: 'ACP agent',
  description: 'Any program that speaks the Agent Client Protocol.',
  icon: 'bot',
  installHint: 'Add a launch profile that gives its command.',
  modes: {},
  askMode: null,
  markers: null,
  program: null,
  args: [],
  loginHint: 'Log in with its own command in a shell',
});
