import { create } from 'zustand';
import { byId } from '../../shared/contract/feature';
import { hostOf } from '../../shared/contract/ids';
import type { Agent } from '../../shared/features/agents/model';
import type { Host } from '../../shared/features/hosts/model';
import { DEFAULT_PREFERENCES, type Preferences } from '../../shared/features/preferences/model';
import type { Session } from '../../shared/features/sessions/model';
import type { Task } from '../../shared/features/tasks/model';
import type { Status } from '../../shared/protocol/cockpit';
import type { CockpitEvent } from '../../shared/protocol/events';
import {
  NO_RECORDS,
  recordsAfter,
  replacing,
  type HostRecords,
  type Records,
  type Snapshot,
} from '../../shared/protocol/replica';
import { withSafeTitles } from './titles';

/** A copy of the state of the cockpit and its hosts: a snapshot, then its events. The page never changes it by itself. */
export interface Replica extends Records {
  /** Null until the first snapshot. */
  status: Status | null;
  /** Why the cockpit cannot be reached, or null. */
  offline: string | null;
  /** Counts snapshots, since each drops the records that were fetched beside the last. */
  generation: number;
  agents: Agent[];
  hosts: Record<string, Host>;
  /** Each host's, once it has been connected. */
  hostAgents: Record<string, Agent[]>;
  /** Rises with each event that may have changed the archive. */
  archiveRevision: number;
  /** Rises with each change to the integrations. */
  integrationsRevision: number;
  /** Rises with each change to a job, a run, a schedule or an operation. */
  backgroundRevision: number;
  preferences: Preferences;
}

const NO_AGENTS: Agent[] = [];

export const useCockpit = create<Replica>(() => ({
  ...NO_RECORDS,
  status: null,
  offline: null,
  generation: 0,
  agents: NO_AGENTS,
  hosts: {},
  hostAgents: {},
  archiveRevision: 0,
  integrationsRevision: 0,
  backgroundRevision: 0,
  preferences: DEFAULT_PREFERENCES,
}));

/** The records of the named hosts come by themselves, and stay. */
export function applySnapshot(state: Replica, snapshot: Snapshot, hostNames: string[]): Partial<Replica> {
  return {
    ...withSafeTitles(replacing(state, (id) => !hostNames.includes(hostOf(id) ?? ''), snapshot)),
    hosts: Object.fromEntries(Object.entries(state.hosts).filter(([name]) => hostNames.includes(name))),
    generation: state.generation + 1,
    archiveRevision: state.archiveRevision + 1,
    integrationsRevision: state.integrationsRevision + 1,
    preferences: snapshot.preferences,
  };
}

/** A null `host` was removed. */
export function applyHost(state: Replica, name: string, host: Host | null, records?: HostRecords): Partial<Replica> {
  const entries = Object.entries({ ...state.hosts, [name]: host });
  return {
    ...((records ?? !host) && withSafeTitles(replacing(state, (id) => hostOf(id) === name, records))),
    hosts: Object.fromEntries(entries.flatMap(([each, value]) => (value ? [[each, value]] : []))),
    backgroundRevision: state.backgroundRevision + 1,
  };
}

/** For sessions that the snapshot left out. Events keep them up to date from then on. */
export function addSessions(fetched: Session[]): void {
  const missing = fetched.filter(({ id }) => !useCockpit.getState().sessions[id]);
  if (missing.length > 0)
    useCockpit.setState(({ sessions }) => withSafeTitles({ sessions: { ...sessions, ...byId(missing) } }));
}

/** As `addSessions`. */
export function addTasks(fetched: Task[]): void {
  useCockpit.setState(({ tasks }) => withSafeTitles({ tasks: { ...byId(fetched), ...tasks } }));
}

export function applyEvent(state: Replica, event: CockpitEvent): Partial<Replica> {
  const changesArchive =
    event.type === 'session.removed' ||
    (event.type === 'session.saved' && state.sessions[event.session.id]?.archivedAt !== event.session.archivedAt);
  return {
    ...withSafeTitles(recordsAfter(state, event)),
    ...(changesArchive && { archiveRevision: state.archiveRevision + 1 }),
    ...(event.type === 'integrations.changed' && { integrationsRevision: state.integrationsRevision + 1 }),
    ...(/^(job|run|schedule|operation)\./.test(event.type) && { backgroundRevision: state.backgroundRevision + 1 }),
    ...(event.type === 'preferences.saved' && { preferences: event.preferences }),
  };
}

const agentsOn = ({ agents, hostAgents }: Replica, host: string | undefined): Agent[] =>
  host === undefined ? agents : (hostAgents[host] ?? NO_AGENTS);

export const useAgents = (host: string | undefined): Agent[] => useCockpit((state) => agentsOn(state, host));

/** Until a host has said which it has, its agents go by the labels of ours. */
export function findAgent(state: Replica, name: string, host?: string): Agent | undefined {
  const isMeant = (agent: Agent): boolean => agent.name === name;
  return agentsOn(state, host).find(isMeant) ?? state.agents.find(isMeant);
}

export const useAgent = (name: string, host?: string): Agent | undefined =>
  useCockpit((state) => findAgent(state, name, host));
