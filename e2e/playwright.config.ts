import { defineConfig } from '@playwright/test';

// Every spec that is not one of these is in the long run.
const SMOKE = ['smoke/*.spec.ts', 'window/main-job.spec.ts'];

const TIERS = [
  { name: 'smoke', testMatch: SMOKE },
  { name: 'long', testMatch: '*.spec.ts', testIgnore: SMOKE },
];
const PACKAGED = [{ testMatch: process.env.TEST_DEB ? 'install/deb.ts' : ['main-job.spec.ts', 'install/app.ts'] }];
const TOUR = [{ testMatch: '*.tour.ts' }];

export default defineConfig({
  projects: process.env.TEST_SCREENSHOTS ? TOUR : process.env.TEST_PACKAGED ? PACKAGED : TIERS,
  outputDir: '../test-results',
  reporter: 'list',
  // Windows on one display would take the keyboard from each other.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // Limits for something that hangs, not measures of speed.
  timeout: process.env.TEST_SCREENSHOTS ? 300_000 : 240_000,
  expect: { timeout: 90_000 },
});
