import { create } from 'zustand';
import type { Session } from '../../../shared/features/sessions/model';
import { useReplica, type Replica } from '../../data';
import { byLastActivity } from '../../entities';
import { groupSessions, type RailGroups } from './groups';

const NUMBERED_ROWS = 9;

export const NO_WORKSPACE = 'no workspace';

interface RailState {
  filter: string;
  /** The groups that are folded, by a workspace's id, `NO_WORKSPACE` or "archive". */
  folded: Record<string, boolean>;
  pointerInside: boolean;
  showsNumbers: boolean;
  /** While the operator is aiming at a row, by pointer or by number: the ids in the order that they keep. */
  heldOrder: string[] | null;
}

export const useRail = create<RailState>(() => ({
  filter: '',
  folded: { archive: true },
  pointerInside: false,
  showsNumbers: false,
  heldOrder: null,
}));

export const setFilter = (filter: string): void => useRail.setState({ filter });

export const toggleGroup = (key: string): void =>
  useRail.setState(({ folded }) => ({ folded: { ...folded, [key]: !folded[key] } }));

export function setAiming(change: Partial<Pick<RailState, 'pointerInside' | 'showsNumbers'>>): void {
  const { pointerInside, showsNumbers, heldOrder } = { ...useRail.getState(), ...change };
  const order = (): string[] => byLastActivity(Object.values(useReplica.getState().sessions)).map(({ id }) => id);
  useRail.setState({ ...change, heldOrder: pointerInside || showsNumbers ? (heldOrder ?? order()) : null });
}

/** The first rows from the top, less those of folded groups and the archive. */
export function numberedIn(groups: RailGroups, hosts: Replica['hosts'], { filter, folded }: RailState): Session[] {
  const isOpen = (key: string): boolean => filter.trim() !== '' || !folded[key];
  const inWorkspaces = [undefined, ...Object.keys(hosts)].flatMap((host) =>
    groups.workspaces.filter(({ workspace }) => workspace.host === host && isOpen(workspace.id)),
  );
  const rows = inWorkspaces.flatMap(({ sessions }) => sessions);
  return rows.concat(isOpen(NO_WORKSPACE) ? groups.withoutWorkspace : []).slice(0, NUMBERED_ROWS);
}

/** It works while the rail is collapsed too. */
export function numberedSession(number: number): Session | undefined {
  const [replica, rail] = [useReplica.getState(), useRail.getState()];
  return numberedIn(groupSessions(replica, rail.filter, rail.heldOrder), replica.hosts, rail)[number - 1];
}
