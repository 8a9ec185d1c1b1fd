const JUST_NOW_MS = 60_000;
// macOS counts its uptime in whole seconds.
const DRIFT_MS = 2_000;

/** A time on record that is still to come was taken before the clock was set back. */
export const isFromBeforeSetBack = (at: number): boolean => at > Date.now();

/** Whether something happened after `start`. With the clock set back to well before that, so did what happened just now. */
export function happenedAfter(start: number, at: number, now = Date.now()): boolean {
  return at > start || (now + JUST_NOW_MS < start && at <= now && now - at < JUST_NOW_MS);
}

/**
 * How far the clock was set back since a moment that both clocks noted. After a restart of the machine that cannot be
 * measured, so any sign of it gives Infinity: a limit may end early, but never late.
 */
export function setBackSince(at: number, uptimeThen: number | null, now: number, uptimeNow: number): number {
  if (uptimeThen === null) return 0;
  if (uptimeNow < uptimeThen) return now - at + JUST_NOW_MS < uptimeNow ? Infinity : 0;
  const missing = uptimeNow - uptimeThen - (now - at);
  return missing > DRIFT_MS ? missing : 0;
}
