// Gives each thread the settings that it would have in one process. The terminal program would override the server's
// permissions with Codex's defaults, and the server cannot be given a `--profile`.
import { readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { parseJson } from '../../foundation/files/files';
import { MCP_SERVER_NAME } from '../mcp-server';
import { clashesWith, fieldsOverriding } from './arguments';
import type { ProxySettings } from './server-address';

const Request = z.looseObject({ method: z.string(), params: z.record(z.string(), z.unknown()) });

const Table = z.record(z.string(), z.unknown());
const LOADS_A_THREAD = ['thread/start', 'thread/resume', 'thread/fork'];

/** `holder.pl` keeps these between runs of the helper, also across an update, so a new field must be optional. */
export const ThreadSettings = z.object({
  keys: z.array(z.string()),
  profile: Table.nullable(),
  /** Permissions that the user picks in the terminal carry over to later threads, as they do without us. */
  chosen: Table,
});
export type ThreadSettings = z.infer<typeof ThreadSettings>;

/** Read here and not passed as arguments, since it may hold secrets. A table's entries go one by one, and so add to ours. */
function readProfile(profileFile: string, keys: string[]): Record<string, unknown> {
  const settings = Object.entries(parse(readFileSync(profileFile, 'utf8')));
  const entries = settings.flatMap(([key, value]): [string, unknown][] => {
    const inner = Object.entries(Table.safeParse(value).data ?? {});
    const canSplit = inner.length > 0 && inner.every(([name]) => !name.includes('.'));
    return canSplit ? inner.map(([name, each]) => [`${key}.${name}`, each]) : [[key, value]];
  });
  return Object.fromEntries(entries.filter(([key]) => !clashesWith(keys, key)));
}

export const readThreadSettings = ({ profileFile, keys }: ProxySettings): ThreadSettings => ({
  keys,
  profile: profileFile ? readProfile(profileFile, keys) : null,
  chosen: {},
});

const WithOurServer = z.looseObject({ mcp_servers: z.looseObject({ [MCP_SERVER_NAME]: Table }) });

/**
 * A helper thread turns each MCP server off, by a table that replaces the one in the server's arguments. Left with no
 * command, ours would make the settings invalid, and Codex would write no title or recap.
 */
function withValidServer(config: unknown): unknown {
  const given = WithOurServer.safeParse(config).data;
  if (!given) return config;
  const ours = { command: 'none', ...given.mcp_servers[MCP_SERVER_NAME] };
  return { ...given, mcp_servers: { ...given.mcp_servers, [MCP_SERVER_NAME]: ours } };
}

/** Takes a message of the terminal program's, and notes in `settings` what it chooses. `holder.pl` lists the same methods. */
export function withSettings(message: string, settings: ThreadSettings): string {
  const { keys, profile } = settings;
  const request = message.includes('"thread/') ? parseJson(message, Request) : null;
  if (request?.method === 'thread/settings/update' && request.params.permissions) {
    const { approvalPolicy = null, approvalsReviewer = null, permissions } = request.params;
    // A request may not have both kinds of sandbox field.
    settings.chosen = { approvalPolicy, approvalsReviewer, permissions, sandbox: null };
  }
  if (!request || !LOADS_A_THREAD.includes(request.method)) return message;
  const params = { ...request.params };
  // An ephemeral thread is a helper, such as the one that writes titles, and has narrower settings of its own.
  const given = Object.entries(profile ?? {}).filter(([key]) => !params.ephemeral || key.startsWith('model_provider'));
  if (profile) params.config = { ...Object.fromEntries(given), ...Table.safeParse(params.config).data };
  if (params.ephemeral) params.config = withValidServer(params.config);
  else if (request.method === 'thread/start') {
    for (const field of fieldsOverriding(keys)) delete params[field];
    Object.assign(params, settings.chosen);
  }
  return JSON.stringify({ ...request, params });
}
