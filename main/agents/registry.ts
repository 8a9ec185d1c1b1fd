import { CockpitError } from '../../shared/errors';
import { type Agent, ASK_MODE } from '../../shared/model/agent';
import type { DataFolder } from '../system/data-folder';
import type { Environment } from '../system/run';
import type { AgentAdapter } from './adapter';
import { claude } from './claude/adapter';
import { practice } from './practice/adapter';
import { shell } from './shell/adapter';

const ADAPTERS = [claude, practice, shell];

export const AGENT_MARKERS = ADAPTERS.flatMap((adapter) => adapter.markers ?? []);

export function adapterFor(name: string): AgentAdapter {
  const adapter = ADAPTERS.find((each) => each.name === name);
  if (adapter) return adapter;
  const names = ADAPTERS.map((each) => each.name).join(', ');
  throw new CockpitError('AGENT_UNKNOWN', `There is no agent "${name}". Choose one of: ${names}.`);
}

export function listAgents(environment: Environment, folder: DataFolder): Promise<Agent[]> {
  return Promise.all(
    ADAPTERS.map(async (adapter) => {
      const { name, label, description, installHint, modes } = adapter;
      return { name, label, description, installHint, modes, program: await adapter.locate(environment, folder) };
    }),
  );
}

/** The agent's own name for a requested mode; null passes none. */
export function resolveMode(adapter: AgentAdapter, requested: string | undefined): string | null {
  if (!requested) return null;
  if (requested === ASK_MODE) return adapter.askMode;
  if (Object.hasOwn(adapter.modes, requested)) return requested;
  const names = [...new Set([ASK_MODE, ...Object.keys(adapter.modes)])].join(', ');
  throw new CockpitError('MODE_UNKNOWN', `${adapter.label} has no mode "${requested}". Choose one of: ${names}.`);
}
