import { stat } from 'node:fs/promises';
import { run } from '../../platform/run';
import type { AgentAdapter } from '../adapter';
import type { AgentCommand } from './typed-command';

const TIMEOUT_MS = 3_000;

/** The programs that need not be asked again, each by its path and time. */
const accepted = new Set<string>();

/** Its version, if that is older than the oldest that works. One that cannot be read counts as new enough. */
export async function tooOldVersion(
  { oldestVersion }: AgentAdapter,
  { path, script, environment }: AgentCommand,
): Promise<string | undefined> {
  // A shell function may do anything with the flag.
  if (!oldestVersion || !path || script) return undefined;
  const key = `${path} ${(await stat(path)).mtimeMs}`;
  if (accepted.has(key)) return undefined;
  const output = await run(path, ['--version'], { env: environment, timeoutMs: TIMEOUT_MS }).catch(() => '');
  const version = /^(?:\S+ )?(\d+\.\d+\.\d+)/.exec(output.trim().split('\n').at(-1) ?? '')?.[1];
  if (version && version.localeCompare(oldestVersion, 'en', { numeric: true }) < 0) return version;
  accepted.add(key);
  return undefined;
}

export const describeTooOld = ({ label, oldestVersion }: AgentAdapter, version: string): string =>
  `Your ${label} is ${version}, and cards, messages and Resume need ${oldestVersion} or later.`;
