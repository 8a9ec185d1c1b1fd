// Codex has no list of tools, but runs a `PreToolUse` hook before each call of its own, a subagent's or a script's.
import * as z from 'zod';
import { sortKeys } from '../../../shared/lib/sort-keys';
import { sha256 } from '../../foundation/crypto/secrets';
import type { DataFolder } from '../../foundation/files/data-folder';
import { platform } from '../../platform/platform';
import { Unsupported } from '../../platform/unsupported';
import type { AgentAdapter } from '../adapter';
import { takeFlags } from '../flags';
import { guardVariable, namesOtherServer } from '../limits';
import { profileFile, settingsIn } from './arguments';
import { Rpc } from './rpc';
import { readLayers } from './settings';

const HOOK_KEY = '/<session-flags>/config.toml:pre_tool_use:0:0';
const HOOK_TIMEOUT_SECONDS = 600;

/** Claude Code's names serve for both agents. These are what Codex's hook calls the same tools. */
const OWN_NAMES = new Map([
  ['Read', ['view_image']],
  ['Bash', ['write_stdin']],
  ['Edit', ['apply_patch']],
  ['Write', ['apply_patch']],
  ['Agent', ['spawn_agent', 'send_input', 'wait_agent', 'resume_agent', 'close_agent']],
]);

const OwnHooks = z.object({ hooks: z.object({ PreToolUse: z.array(z.unknown()) }) });

export const whyNotLimited: AgentAdapter['whyNotLimited'] = async ({ maxTurns }, { args, configHome }) => {
  if (maxTurns !== null) return 'It has no limit on turns, and no hook between them. Give it a time limit instead.';
  if (platform.shell.posix instanceof Unsupported) return 'On Windows its commands cannot be checked.';
  const [flag] = takeFlags(args, { '--worktree': 'switch', '--remote': 'value' }).taken;
  if (flag) return `With ${flag.name} it does not run on a server of ours.`;
  const own = await readLayers([profileFile(args, configHome)], settingsIn(args), OwnHooks);
  return own.length > 0 ? 'That takes a PreToolUse hook, which would replace its profile’s own.' : null;
};

export function planLimits(
  tools: string[],
  { launcher }: DataFolder,
): { settings: string[]; environment: Record<string, string> } {
  const alsoAllowed = tools.flatMap((name) => OWN_NAMES.get(name) ?? []);
  const has = (...names: string[]): boolean => names.some((name) => [...tools, ...alsoAllowed].includes(name));
  const { command } = platform.shell.hookCommand(launcher, ['guard']);
  // Codex runs a hook only if it is told this hash of it, and would otherwise ask, and write the user's settings.
  const hook = { type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS, async: false };
  const hash = sha256(JSON.stringify(sortKeys({ event_name: 'pre_tool_use', hooks: [hook] })));
  const settings = [
    'features.hooks=true',
    `hooks.PreToolUse=[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${hook.timeout}}]}]`,
    `hooks.state={"${HOOK_KEY}"={enabled=true,trusted_hash="sha256:${hash}"}}`,
    // The model's provider runs these two, so no hook sees them.
    ...(has('WebSearch', 'web_search') ? [] : ['web_search="disabled"']),
    ...(has('image_generation') ? [] : ['features.image_generation=false']),
    // In a terminal, a pager would take further commands.
    ...(has('Bash') ? [] : ['features.unified_exec_tty=false']),
    // Full access is also what lets it call other servers' tools without asking.
    ...(has('Bash', 'apply_patch') || namesOtherServer(tools) ? [] : ['sandbox_mode="read-only"']),
  ];
  const readsByShell = has('Read', 'Grep', 'Glob');
  return { settings, environment: guardVariable({ tools, maxTurns: null, alsoAllowed, readsByShell }) };
}

const Hook = z.object({ key: z.string(), enabled: z.boolean(), trustStatus: z.string() });
const HookList = z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) });

/** Another version, or an administrator's settings, can make a server pass over our hook without a word. */
export async function requireGuard(socket: string): Promise<void> {
  const rpc = await Rpc.connect(socket, () => undefined);
  const listed = await rpc?.call('hooks/list', { cwds: [process.cwd()] }, HookList).finally(() => rpc.close());
  const hook = listed?.data[0]?.hooks.find(({ key }) => key === HOOK_KEY);
  if (!hook?.enabled || hook.trustStatus !== 'trusted')
    throw new Error('Codex was not started, since it would not run the hook that limits its tools.');
}
