import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { when } from './print';

test.each(['UTC', 'Asia/Kolkata', 'America/New_York'])('a time is printed as the clock shows it in %s', (zone) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  const times = fc.integer({ min: Date.UTC(2000, 0), max: Date.UTC(2100, 0) });
  fc.assert(fc.property(times, (at) => void expect(when(at)).toBe(new Date(at).toLocaleString('sv'))));
});
