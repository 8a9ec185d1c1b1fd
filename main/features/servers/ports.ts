import { CockpitError } from '../../../shared/protocol/errors';
import type { LiveSession } from '../../core/sessions/live-session';
import type { SessionRow } from '../../core/sessions/session-row';
import { platform } from '../../platform/platform';
import type { Incarnation } from '../../platform/process-info';
import { isSameProcess } from '../../platform/processes';
import { orElse, Unsupported } from '../../platform/unsupported';

/** An agent and the servers that it starts with listen for their own purposes, so theirs are left out. */
async function findPorts(session: LiveSession, own: Incarnation[]): Promise<number[]> {
  const ports = new Set<number>();
  for (const info of await session.lifetime.listProcesses()) {
    if (own.some((each) => isSameProcess(each, info))) continue;
    const found = await platform.processes.listeningPorts(info.pid);
    if (found instanceof Unsupported)
      throw new CockpitError('NOT_SUPPORTED', 'This system does not show which ports a process listens on.');
    for (const port of found) ports.add(port);
  }
  return [...ports].sort((a, b) => a - b);
}

const lastFound = new WeakMap<LiveSession, { listeners: string; ports: number[] }>();

/** Finding a session's processes means reading all processes, so that is done only when some socket is new or gone. */
export async function portsOf(session: LiveSession, { ownProcesses }: SessionRow): Promise<number[]> {
  const own = session.adapter.conversations ? ownProcesses : [];
  if (!own) return [];
  const listeners = orElse(await platform.processes.allListeners(), null)?.join();
  const last = lastFound.get(session);
  if (last && last.listeners === listeners) return last.ports;
  const ports = await findPorts(session, own);
  if (listeners !== undefined) lastFound.set(session, { listeners, ports });
  return ports;
}
