import * as z from 'zod';
import { byId, without, type Collection, type Contract } from '../contract/feature';
import type { SessionId } from '../contract/ids';
import { CONTRACTS } from '../features';
import { Preferences } from '../features/preferences/model';
import { isRunning, type Session } from '../features/sessions/model';
import { participantsOf } from '../features/tasks/model';
import { gather, type Merged, type PartOf } from './contracts';
import type { CockpitEvent } from './events';

export const KEPT_ARCHIVED_SESSIONS = 100;

type Collections = Merged<PartOf<'collections'>>;
type Kind = keyof Collections;

const COLLECTIONS = gather(CONTRACTS.map(({ collections }: Contract) => collections));

const forEachKind = (make: (kind: Kind, collection: Collection) => unknown): unknown =>
  Object.fromEntries(Object.entries(COLLECTIONS).map(([kind, collection]) => [kind, make(kind as Kind, collection)]));

/** What the window shows of a host: every collection, as a list. */
export const HostRecords = z.object(
  forEachKind((_kind, { item }) => z.array(item)) as { [Each in Kind]: z.ZodArray<Collections[Each]['item']> },
);
export type HostRecords = z.infer<typeof HostRecords>;

export const Snapshot = HostRecords.extend({ seq: z.number(), preferences: Preferences });
export type Snapshot = z.infer<typeof Snapshot>;

/** A copy of a cockpit's records by id: a snapshot, then its events. */
export type Records = { [Each in Kind]: Record<string, HostRecords[Each][number]> };

export const NO_RECORDS = forEachKind(() => ({})) as Records;

export const asLists = (records: Records): HostRecords =>
  forEachKind((kind) => Object.values<unknown>(records[kind])) as HostRecords;

/** Puts `lists` in the place of the records whose id `isReplaced`. */
export function replacing(records: Records, isReplaced: (id: string) => boolean, lists?: HostRecords): Records {
  return forEachKind((kind) => ({
    ...without<{ id: string }>(records[kind], ({ id }) => isReplaced(id)),
    ...byId<{ id: string }>(lists?.[kind] ?? []),
  })) as Records;
}

/** The kinds of record that an event changes, as they are after it. */
export function recordsAfter(records: Records, event: CockpitEvent): Partial<Records> {
  const changed = Object.entries(COLLECTIONS).flatMap(([kind, { reducers }]) =>
    reducers.flatMap(([type, reduce]) =>
      type === event.type ? [[kind, reduce(records[kind as Kind] as never, event as never)]] : [],
    ),
  );
  return Object.fromEntries(changed) as Partial<Records>;
}

/**
 * Drops all but the latest of each host's archived sessions, with their turns, so that a replica does not grow for as
 * long as it is open. Those in `inUse` stay, and those that another record names.
 */
export function withoutOldSessions(records: Records, inUse: SessionId[] = []): Pick<Records, 'sessions' | 'turns'> {
  const unchanged = { sessions: records.sessions, turns: records.turns };
  const past = Object.values(records.sessions)
    .filter((each) => each.archivedAt !== null && !isRunning(each))
    .sort((a, b) => b.lastActivityAt - a.lastActivityAt);
  const oldOn = (host?: string): Session[] => past.filter((each) => each.host === host).slice(KEPT_ARCHIVED_SESSIONS);
  const old = new Set<string>([...new Set(past.map(({ host }) => host))].flatMap(oldOn).map(({ id }) => id));
  if (old.size === 0) return unchanged;
  const { turns, tasks, ...others } = asLists({ ...records, sessions: {} });
  const naming = [...Object.values(others).flat(), ...turns.filter(({ endedAt }) => endedAt === null)];
  // A comparison's candidate has its session's id.
  const named = naming.map((each) => ('sessionId' in each && each.sessionId) || each.id);
  for (const id of [...inUse, ...named, ...tasks.flatMap(participantsOf)]) old.delete(id);
  if (old.size === 0) return unchanged;
  return {
    sessions: without(records.sessions, ({ id }) => old.has(id)),
    turns: without(records.turns, ({ sessionId }) => old.has(sessionId)),
  };
}
