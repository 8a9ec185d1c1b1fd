import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dueBy, firingsFrom, nextAfter, replanned, timingFrom } from './timing';

test.each([
  [
    'a time that is skipped fires at the change',
    { cron: '30 2 * * *' },
    '2026-03-28T00:00Z',
    ['03-28T01:30', '03-29T01:00', '03-30T00:30'],
  ],
  [
    'a time that comes twice fires once',
    { cron: '30 2 * * *' },
    '2026-10-24T00:00Z',
    ['10-24T00:30', '10-25T00:30', '10-26T01:30'],
  ],
  [
    'an hourly cron goes through the repeated hour',
    { cron: '0 * * * *' },
    '2026-10-24T23:30Z',
    ['10-25T00:00', '10-25T01:00', '10-25T02:00'],
  ],
  [
    'the zone is its own',
    { cron: '0 9 * * *', zone: 'America/New_York' },
    '2026-03-07T00:00Z',
    ['03-07T14:00', '03-08T13:00', '03-09T13:00'],
  ],
  [
    'an interval is elapsed time',
    { every: '1 day' },
    '2026-03-27T08:00Z',
    ['03-28T08:00', '03-29T08:00', '03-30T08:00'],
  ],
])('daylight saving: %s', (_name, when, from, expected) => {
  const timing = timingFrom({ zone: 'Europe/Berlin', ...when });
  expect(
    firingsFrom(timing, nextAfter(timing, Date.parse(from)), 3).map((at) => new Date(at).toISOString().slice(5, 16)),
  ).toEqual(expected);
});

test('however the clock is read around a change, each firing is counted once', () => {
  const timings = fc.constantFrom(
    { cron: '30 2 * * *' },
    { cron: '15 */2 * * *' },
    { cron: '0 1-3 * * *' },
    { every: '50m' },
  );
  const changes = fc.constantFrom(
    ['Europe/Berlin', '2026-03-28'],
    ['Europe/Berlin', '2026-10-24'],
    ['Australia/Lord_Howe', '2026-04-04'],
    ['America/Santiago', '2026-09-05'],
  );
  fc.assert(
    fc.property(
      timings,
      changes,
      fc.array(fc.integer({ min: 1, max: 400 }), { maxLength: 12 }),
      (when, [zone, day], gaps) => {
        const timing = timingFrom({ ...when, zone });
        let now = Date.parse(day);
        const first = nextAfter(timing, now)!;
        let [next, counted] = [first, 0];
        for (const minutes of gaps) {
          if ((now += minutes * 60_000) < next) continue;
          const due = dueBy(timing, next, now);
          [next, counted] = [due.next!, counted + due.count];
          expect(next).toBeGreaterThan(now);
        }
        expect(counted).toBe(firingsFrom(timing, first, 1_000, now).length);
      },
    ),
    { numRuns: 60 },
  );
});

test.each([
  ['an interval, by a day', { every: '15m' }, '03-10T09:15', '03-09T09:01', '03-09T09:16'],
  ['an interval, not at all', { every: '15m' }, '03-10T09:15', '03-10T09:01', '03-10T09:15'],
  ['a cron, by a month', { cron: '0 9 * * *' }, '04-11T09:00', '03-10T12:00', '03-11T09:00'],
  ['a cron, to just before its last firing', { cron: '0 9 * * *' }, '03-11T09:00', '03-10T08:58', '03-11T09:00'],
])('the clock is set back for %s', (_name, given, planned, now, expected) => {
  const at = (time: string) => Date.parse(`2026-${time}Z`);
  expect(replanned(timingFrom({ ...given, zone: 'UTC' }), at(planned), at(now))).toBe(at(expected));
});
