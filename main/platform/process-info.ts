import * as z from 'zod';

/** A pid alone is reused; with its start time it names one process for good. */
export const Incarnation = z.object({ pid: z.number(), start: z.string() });
export type Incarnation = z.infer<typeof Incarnation>;

export interface ProcessInfo extends Incarnation {
  name: string;
  parentPid: number;
  group: number;
  /** The process group that has the keyboard of this process's terminal; not positive without one. */
  foregroundGroup: number;
  zombie: boolean;
}
