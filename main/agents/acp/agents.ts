import { ASK_MODE } from '../../../shared/features/agents/model';
import type { Environment } from '../../platform/run';
import { addFlags, takeFlags, type Flags } from '../flags';
import { mcpEntry } from '../mcp-command';
import { MCP_SERVER_NAME } from '../mcp-server';
import { acpAdapter } from './adapter';
import { openCodePermissions } from './opencode-permissions';
import { ALLOW_ALL_MODE } from './watcher';

/** Qwen Code began as a fork of Gemini CLI, and has kept these flags. */
function approvalModeIn(args: string[]): string | null {
  const chosen = takeFlags(args, { '-y': 'switch', '--yolo': 'switch', '--approval-mode': 'value' }).taken.at(-1);
  return chosen ? (chosen.value ?? 'yolo') : null;
}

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
  modeInArguments: (args) => approvalModeIn(args)?.replace('auto_edit', 'autoEdit') ?? null,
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

export const qwen = acpAdapter({
  name: 'qwen',
  label: 'Qwen Code',
  description: 'Alibaba’s coding agent, over ACP, with your own providers and settings.',
  icon: 'hexagon',
  installHint: 'Install it with: npm install -g @qwen-code/qwen-code',
  modes: {
    default: 'Asks before acting',
    'auto-edit': 'Accepts edits',
    auto: 'A model decides what to ask',
    plan: 'Plan mode',
    yolo: 'Never asks',
  },
  askMode: 'default',
  markers: /^QWEN_CODE(_NO_RELAUNCH|_LAUNCHER_PID)?$/,
  projectSettings: ['.qwen', 'QWEN.md'],
  modeInArguments: approvalModeIn,
  // Otherwise its first turn may begin before it has our tools.
  variables: { QWEN_CODE_LEGACY_MCP_BLOCKING: '1' },
  program: 'qwen',
  args: ['--acp'],
  loginHint: 'Run "qwen" in a shell and log in',
});

/** No option of a conversation takes these back, and with some of them Copilot still reports that it asks. */
const COPILOT_ALLOWS_ALL: Flags = {
  '--yolo': 'switch',
  '--allow-all': 'switch',
  '--allow-all-tools': 'switch',
  '--allow-all-paths': 'switch',
  '--allow-all-urls': 'switch',
  '--assisted-approval': 'switch',
  '--autopilot': 'switch',
  '--mode': 'value',
};

export const copilot = acpAdapter({
  name: 'copilot',
  label: 'GitHub Copilot CLI',
  description: 'GitHub’s coding agent, over ACP, with your own login and settings.',
  icon: 'bot',
  installHint: 'Install it with: npm install -g @github/copilot',
  modes: { [ASK_MODE]: 'Asks before acting', agent: 'Agent', plan: 'Plan mode', autopilot: 'Autopilot' },
  askMode: ASK_MODE,
  permissions: ({ mode }): Environment =>
    mode === ASK_MODE ? { COPILOT_ALLOW_ALL: 'false', COPILOT_ASSISTED_APPROVAL: 'false' } : {},
  adaptArguments(args, { mode, folder }) {
    // Over ACP it refuses an MCP server that is a program.
    const ours = { mcpServers: { [MCP_SERVER_NAME]: { ...mcpEntry(folder), tools: ['*'] } } };
    const kept = mode === ASK_MODE ? takeFlags(args, COPILOT_ALLOWS_ALL).rest : args;
    return addFlags(kept, [`--additional-mcp-config=${JSON.stringify(ours)}`]);
  },
  errorPrefix: 'Error: ',
  neverAsksIn: ['autopilot', ALLOW_ALL_MODE],
  markers: /^COPILOT_(CLI|AGENT_SESSION_ID|CLI_RESOLVED_DIST_DIR|CLI_BINARY_VERSION)$/,
  projectSettings: ['.copilot', '.github/copilot', '.github/copilot-instructions.md', '.github/hooks'],
  program: 'copilot',
  args: ['--acp'],
  loginHint: 'Run "copilot login" in a shell',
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
