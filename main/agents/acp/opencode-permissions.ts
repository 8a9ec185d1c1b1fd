import * as z from 'zod';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { parseJson } from '../../foundation/files/files';
import { parseUserJson } from '../../foundation/files/user-text';
import { describeRunError, run, type Environment } from '../../platform/run';
import type { LaunchRequest } from '../adapter';

const GUARDED = ['bash', 'edit', 'webfetch'];
const LISTED_AGENT = /^(\S.*) \((primary|subagent|all)\)\n(\s*\[[^]*?^\])/gm;

/** In order; the last that matches decides. */
const Permissions = z.array(z.object({ permission: z.string(), pattern: z.string(), action: z.string() }));
type Permissions = z.infer<typeof Permissions>;

const Granted = z.union([z.record(z.string(), z.unknown()), z.string().transform((action) => ({ '*': action }))]);
const Config = z.looseObject({
  agent: z.record(z.string(), z.looseObject({ permission: Granted.optional() })).optional(),
});

function covers(wildcard: string, tool: string): boolean {
  const source = wildcard
    .replace(/[^\w*?]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*');
  return new RegExp(`^${source}$`).test(tool);
}

// Under its own name a setting would replace the user's, wherever that stands in the order. A new name comes last.
const lastKeyFor = (tool: string): string => (tool.endsWith('*') ? `${tool}*` : `${tool.slice(0, -1)}?`);

/** A tool's rules in their order, each with the action that `change` gives it. */
function restate(permissions: Permissions, tool: string, change: (action: string) => string): Record<string, string> {
  const actions = new Map([['*', change('ask')]]);
  for (const { pattern, action } of permissions.filter(({ permission }) => covers(permission, tool))) {
    actions.delete(pattern);
    actions.set(pattern, change(action));
  }
  return Object.fromEntries(actions);
}

const askUnlessDenied = (action: string): string => (action === 'deny' ? 'deny' : 'ask');
const denyUnlessAllowed = (action: string): string => (action === 'allow' ? 'allow' : 'deny');

/** OpenCode does not send a subagent's requests over ACP, so one that asked would wait for ever. */
function forSubagent(permissions: Permissions, mustAsk: boolean): [string, unknown][] {
  const asks = (tool: string): boolean =>
    permissions.some(({ permission, action }) => action === 'ask' && covers(permission, tool));
  // Wildcards go first, so that a tool's own rules still win.
  const tools = [...new Set(permissions.map(({ permission }) => permission))].sort(
    (a, b) => Number(b.includes('*')) - Number(a.includes('*')),
  );
  return [
    ...tools.filter(asks).map((tool): [string, unknown] => [tool, restate(permissions, tool, denyUnlessAllowed)]),
    ...(mustAsk ? GUARDED : []).map((tool): [string, unknown] => [tool, 'deny']),
  ];
}

/**
 * In the asking mode, makes each of OpenCode's agents ask where it would have acted. In every mode, denies a subagent
 * what it would have asked for. What the user forbids stays forbidden.
 */
export async function openCodePermissions(request: LaunchRequest): Promise<Environment> {
  const { command, cwd, mode, environment } = request;
  const refusal = (cause: string): CockpitError =>
    new CockpitError('AGENT_FAILED', `OpenCode’s permissions cannot be read: ${cause}. Fix that, then start it again.`);
  const config = Config.safeParse(
    parseUserJson(environment.OPENCODE_CONFIG_CONTENT || '{}', 'OPENCODE_CONFIG_CONTENT'),
  ).data;
  if (!config) throw refusal('OPENCODE_CONFIG_CONTENT has an unfamiliar shape');
  const listing = await run(command[0] ?? '', ['agent', 'list'], { cwd, env: environment, timeoutMs: 120_000 }).catch(
    (error: unknown) => {
      throw refusal(`"opencode agent list" fails in that folder: ${describeRunError('opencode', error)}`);
    },
  );
  const listed = [...listing.matchAll(LISTED_AGENT)];
  if (listed.length === 0) throw refusal('"opencode agent list" names no agent');

  const mustAsk = mode === ASK_MODE;
  const agent = { ...config.agent };
  for (const [, name = '', kind, json = ''] of listed) {
    const permissions = parseJson(json, Permissions);
    if (!permissions) throw refusal(`those of its agent "${name}" have an unfamiliar shape`);
    const rules: [string, unknown][] =
      kind === 'subagent'
        ? forSubagent(permissions, mustAsk)
        : (mustAsk ? GUARDED : []).map((tool) => [tool, restate(permissions, tool, askUnlessDenied)]);
    const added = Object.fromEntries(rules.map(([tool, rule]) => [lastKeyFor(tool), rule]));
    agent[name] = { ...agent[name], permission: { ...agent[name]?.permission, ...added } };
  }
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent }) };
}
