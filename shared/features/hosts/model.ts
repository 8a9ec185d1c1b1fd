import * as z from 'zod';
import { hostNameProblem, MAX_NAME_LENGTH } from './name';

/** It is an argument of ssh, and the first part of ids, which have 100 characters at most. */
export const HostName = z
  .string()
  .trim()
  .max(MAX_NAME_LENGTH)
  .superRefine((name, context) => {
    const message = hostNameProblem(name);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .describe('A name from your SSH config, or a WSL distribution’s');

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
