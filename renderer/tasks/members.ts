import type { Origin } from '../../shared/contract/origin';
import { canDo, type Session } from '../../shared/features/sessions/model';
import type { Task } from '../../shared/features/tasks/model';
import { useAgents, useCockpit } from '../cockpit/store';
import { withHost } from '../hosts/state';
import { showWorkspace } from '../stage/store';

export const showTask = ({ id, workspaceId }: Task): void => showWorkspace(workspaceId, { kind: 'task', id });

const takesMessages = (session: Session): boolean => canDo(session, 'verify') || session.process === 'reaped';

/** The agents of a workspace that can be given work, as choices. */
export function useMembers(workspaceId: string | null): [id: string, label: string][] {
  return Object.values(useCockpit((state) => state.sessions))
    .filter((session) => session.workspaceId === workspaceId && session.archivedAt === null && takesMessages(session))
    .map(({ id, title, role }) => [id, role ? `${title} (${role})` : title]);
}

/** The agents on other hosts that can be assigned a task. */
export function useMembersElsewhere({ host, kind, purpose }: Task): [id: string, label: string][] {
  const { sessions, workspaces, hosts } = useCockpit();
  if (kind !== 'task' || purpose !== 'work') return [];
  return Object.values(sessions)
    .filter((each) => each.host !== host && hosts[each.host ?? '']?.state === 'connected')
    .filter((each) => each.archivedAt === null && takesMessages(each))
    .map((each) => [each.id, `${withHost(each.title, each)}, in ${workspaces[each.workspaceId ?? '']?.name}`]);
}

/** The agents and profiles that can be started to take messages. */
export function useLaunchable(host: string | undefined): [name: string, label: string][] {
  return useAgents(host)
    .filter(({ program, needsProfile, takesTurns }) => program !== null && !needsProfile && takesTurns)
    .map(({ name, label }) => [name, label]);
}

export function useSpeaker(origin: Origin): string {
  const title = useCockpit(({ sessions }) => (origin.kind === 'agent' ? sessions[origin.sessionId]?.title : undefined));
  if (origin.kind === 'integration') return origin.name;
  if (origin.kind === 'operator' && origin.device) return `You on ${origin.device.name}`;
  return { operator: 'You', cockpit: 'Wheelhouse', agent: title ?? 'An agent' }[origin.kind];
}
