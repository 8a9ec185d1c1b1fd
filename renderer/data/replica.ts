import { create } from 'zustand';
import { byId } from '../../shared/contract/feature';
import type { SessionId } from '../../shared/contract/ids';
import type { Agent } from '../../shared/features/agents/model';
import type { Host } from '../../shared/features/hosts/model';
import { DEFAULT_PREFERENCES, type Preferences } from '../../shared/features/preferences/model';
import type { Session } from '../../shared/features/sessions/model';
import type { Task } from '../../shared/features/tasks/model';
import { hostOf } from '../../shared/lib/host-ids';
import type { Status } from '../../shared/protocol/cockpit';
import type { CockpitEvent } from '../../shared/protocol/events';
import {
  NO_RECORDS,
  recordsAfter,
  replacing,
  withoutOldSessions,
  type HostRecords,
  type Records,
  type Snapshot,
} from '../../shared/protocol/replica';
import { withSafeTitles } from './titles';

/** A copy of the state of the cockpit and its hosts: a snapshot, then its events. The page never changes it by itself. */
export interface Replica extends Records {
  /** Null until the first snapshot. */
  status: Status | null;
  /** What went wrong as the cockpit started. */
  notice: string | null;
  /** Why the cockpit cannot be reached, or null. */
  offline: string | null;
  /** The desktop's cockpit is still waiting for the login shell, or checking its sessions. Only terminals work. */
  isStarting: boolean;

  agents: Agent[];
  hosts: Record<string, Host>;
  /** Each host's, once it has been connected. */
  hostAgents: Record<string, Agent[]>;

  preferences: Preferences;
}

export const useReplica = create<Replica>(() => ({
  ...NO_RECORDS,
  status: null,
  notice: null,
  offline: null,
  isStarting: false,

  agents: [],
  hosts: {},
  hostAgents: {},

  preferences: DEFAULT_PREFERENCES,
}));

/** Keeps the records of the named hosts, which arrive in messages of their own. */
export function applySnapshot(state: Replica, snapshot: Snapshot, hostNames: string[]): Partial<Replica> {
  return {
    ...withSafeTitles(replacing(state, (id) => !hostNames.includes(hostOf(id) ?? ''), snapshot)),
    hosts: Object.fromEntries(Object.entries(state.hosts).filter(([name]) => hostNames.includes(name))),

    preferences: snapshot.preferences,
  };
}

/** A null `host` was removed. */
export function applyHost(state: Replica, name: string, host: Host | null, records?: HostRecords): Partial<Replica> {
  const entries = Object.entries({ ...state.hosts, [name]: host });
  return {
    ...((records ?? !host) && withSafeTitles(replacing(state, (id) => hostOf(id) === name, records))),
    hosts: Object.fromEntries(entries.flatMap(([each, value]) => (value ? [[each, value]] : []))),
  };
}

/** The archived sessions that a view has asked for, and so may be showing. */
const askedFor = new Set<SessionId>();
let onStage: SessionId[] = [];

/** These stay in the replica, however long ago they were archived. */
export const setOnStage = (ids: SessionId[]): void => void (onStage = ids);

/** For sessions that the snapshot left out. Events keep them up to date from then on. */
export function addSessions(fetched: Session[]): void {
  for (const { id, archivedAt } of fetched) if (archivedAt !== null) askedFor.add(id);
  const missing = fetched.filter(({ id }) => !useReplica.getState().sessions[id]);
  if (missing.length > 0)
    useReplica.setState(({ sessions }) => withSafeTitles({ sessions: { ...sessions, ...byId(missing) } }));
}

/** As `addSessions`. */
export function addTasks(fetched: Task[]): void {
  useReplica.setState(({ tasks }) => withSafeTitles({ tasks: { ...byId(fetched), ...tasks } }));
}

export function applyEvent(state: Replica, event: CockpitEvent): Partial<Replica> {
  const changed = withSafeTitles(recordsAfter(state, event));
  const isArchiving = event.type === 'session.saved' && event.session.archivedAt !== null;
  return {
    ...changed,
    ...(isArchiving && withoutOldSessions({ ...state, ...changed }, [...onStage, ...askedFor])),

    ...(event.type === 'preferences.saved' && { preferences: event.preferences }),
  };
}
