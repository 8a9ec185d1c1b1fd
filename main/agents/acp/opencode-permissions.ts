import * as z from 'zod';
import { CockpitError } from '../../../shared/errors';
import { parseJson } from '../../system/files';
import { type Environment, run } from '../../system/run';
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
const lastKeyFor = (tool: string): string => `${tool.slice(0, -1)}?`;

function askInsteadOfAllow(permissions: Permissions, tool: string): Record<string, string> {
  const actions = new Map([['*', 'ask']]);
  for (const { pattern, action } of permissions.filter(({ permission }) => covers(permission, tool))) {
    actions.delete(pattern);
    actions.set(pattern, action === 'deny' ? 'deny' : 'ask');
  }
  return Object.fromEntries(actions);
}

/** Makes each of OpenCode's agents ask where it would have acted, and leaves what the user forbids forbidden. */
export async function makeOpenCodeAsk({
  command: [program = ''],
  cwd,
  environment,
}: LaunchRequest): Promise<Environment> {
  const refusal = (cause: string): CockpitError =>
    new CockpitError(
      'AGENT_FAILED',
      `OpenCode cannot be made to ask: ${cause}. Fix that, or start it in a mode of its own.`,
    );
  const config = parseJson(environment.OPENCODE_CONFIG_CONTENT || '{}', Config);
  if (!config) throw refusal('OPENCODE_CONFIG_CONTENT is not plain JSON');
  const listing = await run(program, ['agent', 'list'], { cwd, env: environment, timeoutMs: 120_000 }).catch(() => '');
  const listed = [...listing.matchAll(LISTED_AGENT)];
  if (listed.length === 0) throw refusal('"opencode agent list" fails in that folder');

  const agent = { ...config.agent };
  for (const [, name = '', kind, json = ''] of listed) {
    const permissions = parseJson(json, Permissions);
    if (!permissions) throw refusal(`the permissions of its agent "${name}" have an unfamiliar shape`);
    // OpenCode does not send a subagent's requests over ACP, so one that asked would wait for ever.
    const added = GUARDED.map((tool): [string, unknown] => [
      lastKeyFor(tool),
      kind === 'subagent' ? 'deny' : askInsteadOfAllow(permissions, tool),
    ]);
    agent[name] = { ...agent[name], permission: { ...agent[name]?.permission, ...Object.fromEntries(added) } };
  }
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent }) };
}
