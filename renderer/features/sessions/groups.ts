import type { Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { byLastActivity } from '../../entities';

interface RailGroups {
  workspaces: { workspace: Workspace; sessions: Session[] }[];
  /** Sessions whose workspace was removed. */
  withoutWorkspace: Session[];
  archived: Session[];
}

const normalised = (text: string): string => text.normalize('NFC').toLowerCase();

/** Groups and orders the rail. Every word of the filter must occur in what a row or its workspace shows. */
export function groupSessions(workspaces: Workspace[], sessions: Session[], filter: string): RailGroups {
  const words = normalised(filter).split(/\s+/).filter(Boolean);
  const matches = (...texts: (string | null | undefined)[]): boolean =>
    words.every((word) => normalised(texts.join(' ')).includes(word));
  const homes = new Map(workspaces.map((workspace) => [workspace.id, workspace]));
  const shown = byLastActivity(sessions).filter((session) => {
    const home = homes.get(session.workspaceId ?? '');
    return matches(
      session.title,
      session.ref,
      session.agent,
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
