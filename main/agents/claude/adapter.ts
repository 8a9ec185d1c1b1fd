import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { replaceFile } from '../../system/files';
import { shellQuote } from '../../system/run';
import type { AgentAdapter } from '../adapter';
import { ClaudeWatcher } from './watcher';

// 23 days, just inside what a JavaScript timer can hold: a card should wait as long as the agent does.
const REQUEST_TIMEOUT_SECONDS = 2_000_000;

/** Claude Code merges these with the user's own settings. No hook runs for a tool call that needs no permission. */
function hookSettings(launcher: string): object {
  // With `exec` the hook is the agent's own child, which still says whose it was after it has ended.
  const command = process.platform === 'win32' ? `"${launcher}" hook` : `exec ${shellQuote(launcher)} hook`;
  const hook = (options: object): object[] => [{ hooks: [{ type: 'command', command, ...options }] }];
  const observer = hook({ async: true });
  return {
    hooks: {
      PermissionRequest: hook({ timeout: REQUEST_TIMEOUT_SECONDS }),
      SessionStart: observer,
      UserPromptSubmit: observer,
      Stop: observer,
    },
  };
}

export const claude: AgentAdapter = {
  name: 'claude',
  label: 'Claude Code',
  description: 'Anthropic’s coding agent, with your own login and settings.',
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
  stopSignals: ['SIGTERM'],
  locate: (environment) => which('claude', { path: environment.PATH, nothrow: true }),

  async plan({ program, mode, prompt, environment, folder }) {
    const nativeId = randomUUID();
    const settings = join(folder.bin, 'claude-settings.json');
    await replaceFile(settings, JSON.stringify(hookSettings(folder.launcher)));
    const argv = [program, '--session-id', nativeId, '--settings', settings];
    if (mode) argv.push('--permission-mode', mode);
    // The space keeps a one-word prompt such as "update" from being taken for a subcommand.
    if (prompt) argv.push('--', ` ${prompt}`);
    const configHome = environment.CLAUDE_CONFIG_DIR || join(environment.HOME ?? homedir(), '.claude');
    return { argv, nativeId, configHome };
  },

  watch: (session) => new ClaudeWatcher(session),
};
