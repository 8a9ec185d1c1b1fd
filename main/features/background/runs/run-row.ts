import * as z from 'zod';
import { TurnId } from '../../../../shared/contract/ids';
import { Run, RunState } from '../../../../shared/features/background/model';
import type { Clock } from '../../../foundation/clock/clock';
import { setBackSince } from '../../../foundation/clock/set-back';
import { Stamp } from '../records';

export const RunRow = Run.omit({ liveness: true, request: true }).extend({
  ...Stamp.shape,
  turnId: TurnId.nullable(),
  /** Its prompt and reply were deleted with its session. */
  erased: z.boolean(),
  /** The time that it had been running before `runningSince`, which is null while it waits. */
  spentMs: z.number(),
  runningSince: z.number().nullable(),
  runningSinceUptime: z.number().nullable(),
  /** How it ends, from when that is decided from outside until its session has stopped. */
  stopping: z.object({ state: RunState, reason: z.string().nullable() }).nullable(),
});
export type RunRow = z.infer<typeof RunRow>;

/** By the clock as it is now, which may have been set back. */
export const runningSinceOf = ({ runningSince: since, runningSinceUptime }: RunRow, clock: Clock): number | null =>
  since && Math.max(0, since - setBackSince(since, runningSinceUptime, clock.now(), clock.uptime()));

export function deadlineOf(run: RunRow, clock: Clock): number {
  const since = runningSinceOf(run, clock);
  return run.minutes === null || since === null || run.takenOver
    ? Infinity
    : since + run.minutes * 60_000 - run.spentMs;
}
