import * as z from 'zod';

/** It is an argument of ssh, and the first part of ids, which have 100 characters at most. */
export const HostName = z
  .string()
  .trim()
  .min(1, 'must not be blank')
  .max(63)
  .regex(/^[^-]/, 'must not begin with "-", which ssh would take for an option')
  .regex(/^[\w.@-]*$/, 'may hold only letters, digits and . _ - @. Give a port or other options in your SSH config')
  .describe('A name from your SSH config');

export const Host = z.object({
  name: z.string(),
  /** `prompting`: ssh asks something. `blocked`: trying again is of no use until the operator has mended the cause. */
  state: z.enum(['connecting', 'prompting', 'connected', 'offline', 'blocked']),
  /** Why it is not connected. */
  problem: z.object({ code: z.string(), message: z.string() }).nullable(),
  /** What ssh has written to its terminal during this attempt. */
  prompt: z.string(),
  /** Its Wheelhouse's. */
  version: z.string().nullable(),
  userHome: z.string().nullable(),
  /** The last time at which the replica of its records was known to be current; null while it is. */
  staleSince: z.number().nullable(),
  /** Counts its connections, since a view that was opened on one is gone on the next. */
  connections: z.number(),
});
export type Host = z.infer<typeof Host>;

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
