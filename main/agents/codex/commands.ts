import { join } from 'node:path';
import * as z from 'zod';
import type { Choice } from '../../../shared/features/agents/model';
import type { SlashCommand } from '../../../shared/features/turns/model';
import { readJsonFile } from '../../foundation/files/files';
import type { Rpc } from './rpc';

// They belong to its terminal program, which lists them only on its screen. Any other can be typed.
export const COMMANDS: SlashCommand[] = [
  { name: 'compact', description: 'Summarise the conversation, to free context' },
  { name: 'new', description: 'Start a new conversation' },
  { name: 'init', description: 'Write an AGENTS.md for this project' },
  { name: 'fork', description: 'Go on in a copy of this conversation' },
  { name: 'plan', description: 'Switch to plan mode' },
  { name: 'review', description: 'Review the changes', needsTerminal: true },
  { name: 'diff', description: 'Show the changes', needsTerminal: true },
  { name: 'model', description: 'Choose the model and its effort', needsTerminal: true },
  { name: 'permissions', description: 'Choose what it may do', needsTerminal: true },
  { name: 'resume', description: 'Switch to another conversation', needsTerminal: true },
  { name: 'skills', description: 'Use or manage skills', needsTerminal: true },
  { name: 'mcp', description: 'List MCP tools', needsTerminal: true },
  { name: 'status', description: 'Show its settings and plan limits', needsTerminal: true },
];

const Served = z.object({ data: z.array(z.object({ model: z.string(), displayName: z.string() })) });
const Cache = z.object({
  models: z.array(z.object({ slug: z.string(), display_name: z.string(), visibility: z.string() })),
});

export async function servedModels(rpc: Rpc): Promise<Choice[]> {
  return (await rpc.call('model/list', {}, Served)).data.map(({ model, displayName }) => ({
    value: model,
    name: displayName,
  }));
}

/** The models that Codex last fetched for this account. */
export async function cachedModels(configHome: string): Promise<Choice[]> {
  const { models = [] } = (await readJsonFile(join(configHome, 'models_cache.json'), Cache)) ?? {};
  return models.flatMap(({ slug, display_name: name, visibility }) =>
    visibility === 'list' ? { value: slug, name } : [],
  );
}
