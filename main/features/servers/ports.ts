import { CockpitError } from '../../../shared/protocol/errors';
import type { LiveSession } from '../../core/sessions/live-session';
import type { SessionRow } from '../../core/sessions/session-row';
import { platform } from '../../platform/platform';
import { isSameProcess } from '../../platform/processes';
import { Unsupported } from '../../platform/unsupported';

/** An agent and the servers that it starts with listen for their own purposes, so theirs are left out. */
export async function portsOf(session: LiveSession, { ownProcesses }: SessionRow): Promise<number[]> {
  const own = session.adapter.conversations ? ownProcesses : [];
  if (!own) return [];
  const ports = new Set<number>();
  for (const info of await session.listProcesses()) {
    if (own.some((each) => isSameProcess(each, info))) continue;
    const found = await platform.processes.listeningPorts(info.pid);
    if (found instanceof Unsupported)
      throw new CockpitError('NOT_SUPPORTED', 'This system does not show which ports a process listens on.');
    for (const port of found) ports.add(port);
  }
  return [...ports].sort((a, b) => a - b);
}
