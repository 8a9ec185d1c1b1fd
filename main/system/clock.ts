const JUST_NOW_MS = 60_000;

/** A time on record that is still to come was taken before the clock was set back. */
export const isFromBeforeSetBack = (at: number): boolean => at > Date.now();

/** Whether something happened after `start`. With the clock set back to well before that, so did what happened just now. */
export function happenedAfter(start: number, at: number): boolean {
  const now = Date.now();
  return at > start || (now + JUST_NOW_MS < start && at <= now && now - at < JUST_NOW_MS);
}
