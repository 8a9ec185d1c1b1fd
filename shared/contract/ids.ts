import * as z from 'zod';

/** The id or ref of a record. One that comes from a host gets that host's name in front, as `build:@3`. */
export const RecordId = z.string();

/** The id of a session that may be on another host than the record that names it. */
export const MemberId = z.string();

/** Only on a record that comes from a host. */
export const HostLabel = z.string().optional();
export const FROM_HOST = {
  host: HostLabel,
  /** Set in a list while its host is not connected. */
  stale: z.boolean().optional(),
};

export const qualified = (host: string, id: string): string => `${host}:${id}`;

/** Undefined for an id of this cockpit's own. */
export const hostOf = (id: string): string | undefined => /^([^:]+):/.exec(id)?.[1];

/** An id as its own host knows it. */
export const ownId = (id: string): string => id.slice(id.indexOf(':') + 1);
