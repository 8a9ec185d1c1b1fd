import type { Origin } from '../../shared/model/origin';
import { canDo, type Session } from '../../shared/model/session';
import type { Task } from '../../shared/model/task';
import { useCockpit } from '../cockpit/store';
import { showWorkspace } from '../stage/store';

export const showTask = ({ id, workspaceId }: Task): void => showWorkspace(workspaceId, { kind: 'task', id });

const takesMessages = (session: Session): boolean => canDo(session, 'verify') || session.process === 'reaped';

/** The agents of a workspace that can be given work, as choices. */
export function useMembers(workspaceId: string | null): [id: string, label: string][] {
  return Object.values(useCockpit((state) => state.sessions))
    .filter((session) => session.workspaceId === workspaceId && session.archivedAt === null && takesMessages(session))
    .map(({ id, title, role }) => [id, role ? `${title} (${role})` : title]);
}

/** The agents and profiles that can be started to take messages. */
export function useLaunchable(): [name: string, label: string][] {
  return useCockpit((state) => state.agents)
    .filter(({ program, needsProfile, takesTurns }) => program !== null && !needsProfile && takesTurns)
    .map(({ name, label }) => [name, label]);
}

export function useSpeaker(origin: Origin): string {
  const title = useCockpit(({ sessions }) => (origin.kind === 'agent' ? sessions[origin.sessionId]?.title : undefined));
  if (origin.kind === 'integration') return origin.name;
  if (origin.kind === 'operator' && origin.device) return `You on ${origin.device.name}`;
  return { operator: 'You', cockpit: 'Wheelhouse', agent: title ?? 'An agent' }[origin.kind];
}
