import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { isShell } from '../../identity/processes';
import { replaceFile } from '../../system/files';
import type { AgentAdapter } from '../adapter';
import { MCP_SERVER_NAME, mcpCommand } from '../mcp-server';
import { findTranscript, listPast } from './conversations';
import { launchSettings, userHooks } from './hook-settings';
import { refuseText } from './message';
import { claudeIdentity, holdersOf } from './session-file';
import { ClaudeTurnReader } from './turn-reader';
import { ClaudeWatcher } from './watcher';

export const claude: AgentAdapter = {
  name: 'claude',
  label: 'Claude Code',
  description: 'Anthropic’s coding agent, with your own login and settings.',
  icon: 'asterisk',
  installHint: 'Install it with: npm install -g @anthropic-ai/claude-code',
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
  projectSettings: ['.claude', '.claude.json', '.mcp.json', 'CLAUDE.md', 'CLAUDE.local.md'],
  hookTakes: ['reason', 'stop', 'edit'],
  program: () => 'claude',

  async plan({ command, mode, resume, configHome, folder }) {
    const nativeId = resume ?? randomUUID();
    const settings = join(folder.bin, 'claude-settings.json');
    await replaceFile(settings, JSON.stringify(launchSettings(folder)));
    // The flag takes a list, so only with `=` does it leave the next argument alone.
    const tools = `--mcp-config=${JSON.stringify({ mcpServers: { [MCP_SERVER_NAME]: mcpCommand(folder) } })}`;
    // A conversation with no prompt yet has left nothing to resume, and starts again under the same id.
    const conversation = resume && (await findTranscript(configHome, resume)) ? '--resume' : '--session-id';
    return {
      nativeId,
      argv: [
        ...command,
        conversation,
        nativeId,
        '--settings',
        settings,
        tools,
        ...(mode ? ['--permission-mode', mode] : []),
      ],
    };
  },

  watch: (session) => new ClaudeWatcher(session),
  trustOption: /^ *(❯)? +Yes, I trust this (?:folder|repository)$/m,
  userHooks,

  conversations: {
    refuseText,
    recognises: (candidate) =>
      [candidate.name, basename(candidate.args[0] ?? '')].includes('claude') &&
      !isShell({ ...candidate, name: basename(candidate.args[0] ?? '') }) &&
      !candidate.args.some((word) => word === '-p' || word === '--print'),
    identify: ({ agent, configHome }) => claudeIdentity(configHome, agent),
    resuming: { exists: () => Promise.resolve(true), holders: holdersOf },
    newTurnReader: () => new ClaudeTurnReader(),
    listPast,
  },
};
