import { randomUUID } from 'node:crypto';
import type { McpServer } from '@modelcontextprotocol/server';
import { HookPayload, RULE_CHECK_EVENT, type HookCall } from '../../../shared/features/agents/hook';
import { RULE_CHECK_TOOL } from '../../agents/mcp-server';
import { withCockpit } from '../../foundation/api/connect';
import type { DataFolder } from '../../foundation/files/data-folder';
import { keepAwake } from './sleep';

/** The agent shows no dialog meanwhile, so a cockpit that hangs is not waited for. */
const TIMEOUT_MS = 2_000;

/** Claude Code numbers a mod's calls itself. The id of a model's call comes from the API. */
const isFromMod = (meta: Record<string, unknown> = {}): boolean =>
  String(meta['claudecode/toolUseId']).startsWith('toolu_plugin_');

/** False also when the cockpit is away: the hook that follows is what waits for it. */
function isAllowed(folder: DataFolder, payload: HookPayload, cancelled: AbortSignal): Promise<boolean> {
  const call: HookCall = {
    id: randomUUID(),
    startedAt: Date.now(),
    pid: process.pid,
    parentPid: process.ppid,
    payload,
  };
  return withCockpit(folder, async (client) => {
    const timer = setTimeout(() => client.close(), TIMEOUT_MS);
    cancelled.onabort = () => client.close();
    const { reply } = await client.call('hook.report', call).finally(() => clearTimeout(timer));
    return reply !== null;
  }).catch(() => false);
}

/** The tool through which our mod for Claude Code asks the rules. The model is not shown it, and cannot call it. */
export function registerRuleCheck(server: McpServer, folder: DataFolder): void {
  server.registerTool(
    RULE_CHECK_TOOL,
    {
      description: 'For Wheelhouse’s own mod only.',
      inputSchema: HookPayload.omit({ hook_event_name: true }),
      _meta: { ui: { visibility: ['app'] } },
    },
    async (input, { mcpReq }) => {
      if (!isFromMod(mcpReq._meta))
        return { isError: true, content: [{ type: 'text', text: 'Only Wheelhouse’s own mod may call this.' }] };
      const allowed = await keepAwake(
        isAllowed(folder, { ...input, hook_event_name: RULE_CHECK_EVENT }, mcpReq.signal),
      );
      return { content: [{ type: 'text', text: allowed ? 'allow' : 'ask' }] };
    },
  );
}
