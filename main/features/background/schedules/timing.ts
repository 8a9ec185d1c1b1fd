import { Cron } from 'croner';
import type { Timing } from '../../../../shared/features/background/model';
import { CockpitError } from '../../../../shared/protocol/errors';

const UNITS: Record<string, number> = { s: 1, m: 60, h: 3_600, d: 86_400 };
const MAX_INTERVAL_SECONDS = 366 * 86_400;
const COUNTED_FIRINGS = 1_000;
/** A cron waits out a clock that went back by less than this, so that a small correction repeats no firing. */
const SMALL_SETBACK_MS = 3_600_000;

function zoneFrom(given: string | undefined): string {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: given }).resolvedOptions();
    // Intl knows some zones by an older name, which is not the one to show.
    return given && given.toLowerCase() !== timeZone.toLowerCase() ? given : timeZone;
  } catch {
    throw new CockpitError('INVALID_ZONE', `"${given}" is not a time zone. Name one such as Europe/Berlin or UTC.`);
  }
}

function secondsFrom(every: string): number {
  const [, count, unit = ''] = /^(\d+)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)$/i.exec(every) ?? [];
  const seconds = Number(count) * (UNITS[unit.charAt(0).toLowerCase()] ?? NaN);
  if (seconds >= 1 && seconds <= MAX_INTERVAL_SECONDS) return seconds;
  throw new CockpitError(
    'INVALID_INTERVAL',
    `"${every}" is not an interval between a second and a year. Write it as 90s, 15m, 2h or 1d.`,
  );
}

/** The first firing after a time. An interval counts elapsed time from the firing before, whatever the clocks do. */
export function nextAfter({ cron, everySeconds, zone }: Timing, time: number): number | null {
  if (cron === null) return time + (everySeconds ?? 0) * 1_000;
  return new Cron(cron, { timezone: zone }).nextRun(new Date(time))?.getTime() ?? null;
}

export function timingFrom({ cron, every, zone }: { cron?: string; every?: string; zone?: string }): Timing {
  if ((cron === undefined) === (every === undefined))
    throw new CockpitError('INVALID_INPUT', 'Give either a cron expression or an interval.');
  const timing = {
    cron: cron?.replace(/\s+/g, ' ') ?? null,
    everySeconds: every === undefined ? null : secondsFrom(every),
    zone: zoneFrom(zone),
  };
  try {
    // The library would take a text with a colon for a single date.
    if (cron?.includes(':')) throw new Error('it has a colon');
    if (nextAfter(timing, Date.now()) === null) throw new Error('it never fires');
  } catch (error) {
    throw new CockpitError(
      'INVALID_CRON',
      `"${cron}" is not a valid cron expression: ${(error as Error).message.replace(/^CronPattern: /, '')}`,
    );
  }
  return timing;
}

/** Up to `count` firings, from `first` on. */
export function firingsFrom(timing: Timing, first: number | null, count: number, until = Infinity): number[] {
  const times = [];
  for (let at = first; at !== null && at <= until && times.length < count; at = nextAfter(timing, at)) times.push(at);
  return times;
}

/** How many firings are due, counting a cron's up to a thousand, and the first that is still to come. */
export function dueBy(timing: Timing, first: number, now: number): { count: number; next: number | null } {
  if (timing.everySeconds === null)
    return { count: firingsFrom(timing, first, COUNTED_FIRINGS, now).length, next: nextAfter(timing, now) };
  const count = Math.floor((now - first) / (timing.everySeconds * 1_000)) + 1;
  return { count, next: first + count * timing.everySeconds * 1_000 };
}

/** The firing that was planned, or an earlier one if the clock has been set back since. */
export function replanned(timing: Timing, planned: number, now: number): number | null {
  const latest = nextAfter(timing, timing.cron === null ? now : now + SMALL_SETBACK_MS);
  return latest !== null && planned > latest ? nextAfter(timing, now) : planned;
}
