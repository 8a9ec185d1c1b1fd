import { isListed, isRunning, type Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import type { Workspace } from '../../../shared/features/workspaces/model';
import type { Replica } from '../../data';
import { agentLabel, byLastActivity } from '../../entities';

export interface RailGroups {
  workspaces: { workspace: Workspace; sessions: Session[] }[];
  /** Sessions whose workspace was removed. */
  withoutWorkspace: Session[];
  archived: Session[];
}

const normalised = (text: string): string => text.normalize('NFC').toLowerCase();

/** A session that has come since the order was held goes last. */
function ordered(sessions: Session[], heldOrder: string[] | null): Session[] {
  if (!heldOrder) return byLastActivity(sessions);
  const places = new Map(heldOrder.map((id, place) => [id, place]));
  const placeOf = ({ id }: Session): number => places.get(id) ?? places.size;
  return sessions.filter(isListed).sort((a, b) => placeOf(a) - placeOf(b) || a.createdAt - b.createdAt);
}

/** Groups and orders the rail. Every word of the filter must occur in what a row or its workspace shows. */
export function groupSessions(
  records: Pick<Replica, 'workspaces' | 'sessions'>,
  filter: string,
  heldOrder: string[] | null,
): RailGroups {
  const workspaces = Object.values(records.workspaces);
  const words = normalised(filter).split(/\s+/).filter(Boolean);
  const matches = (...texts: (string | null | undefined)[]): boolean =>
    words.every((word) => normalised(texts.join(' ')).includes(word));
  const homes = new Map(workspaces.map((workspace) => [workspace.id, workspace]));
  const all = Object.values(records.sessions);
  // An agent that was typed in a shell stands in that shell's place.
  const lent = new Set(all.filter(isRunning).map(({ inShell }) => inShell));
  const shown = ordered(
    all.filter(({ id }) => !lent.has(id)),
    heldOrder,
  ).filter((session) => {
    const home = homes.get(session.workspaceId ?? '');
    return matches(
      session.title,
      session.ref,
      session.agent,
      agentLabel(session.agent, session.host),
      session.role,
      session.worktree?.branch,
      session.host,
      session.reason,
      stateOf(session).word,
      home?.name,
      home?.branch,
    );
  });
  const current = shown.filter((session) => session.archivedAt === null);
  return {
    workspaces: workspaces
      .map((workspace) => ({ workspace, sessions: current.filter((session) => session.workspaceId === workspace.id) }))
      .filter(
        ({ workspace, sessions }) => sessions.length > 0 || matches(workspace.name, workspace.branch, workspace.host),
      ),
    withoutWorkspace: current.filter((session) => !homes.has(session.workspaceId ?? '')),
    archived: shown.filter((session) => session.archivedAt !== null),
  };
}
