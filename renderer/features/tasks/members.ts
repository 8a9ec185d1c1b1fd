import type { WorkspaceId } from '../../../shared/contract/ids';
import type { Origin } from '../../../shared/contract/origin';
import type { Task } from '../../../shared/features/tasks/model';
import { useReplica } from '../../data';
import { takesMessages, withHost } from '../../entities';

/** The agents of a workspace that can be given work, as choices. */
export function useMembers(workspaceId: WorkspaceId | null): [id: string, label: string][] {
  return Object.values(useReplica((state) => state.sessions))
    .filter((session) => session.workspaceId === workspaceId && session.archivedAt === null && takesMessages(session))
    .map(({ id, title, role }) => [id, role ? `${title} (${role})` : title]);
}

/** The agents on other hosts that can be assigned a task. */
export function useRemoteMembers({ host, kind, purpose }: Task): [id: string, label: string][] {
  const { sessions, workspaces, hosts } = useReplica();
  if (kind !== 'task' || purpose !== 'work') return [];
  return Object.values(sessions)
    .filter((each) => each.host !== host && hosts[each.host ?? '']?.state === 'connected')
    .filter((each) => each.archivedAt === null && takesMessages(each))
    .map((each) => [each.id, `${withHost(each.title, each)}, in ${workspaces[each.workspaceId ?? '']?.name}`]);
}

export function useAuthorName(origin: Origin): string {
  const title = useReplica(({ sessions }) => (origin.kind === 'agent' ? sessions[origin.sessionId]?.title : undefined));
  if (origin.kind === 'integration') return origin.name;
  if (origin.kind === 'operator' && origin.device) return `You on ${origin.device.name}`;
  return { operator: 'You', cockpit: 'Wheelhouse', agent: title ?? 'An agent' }[origin.kind];
}
