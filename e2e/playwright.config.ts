import { defineConfig } from '@playwright/test';

const specs = process.env.TEST_PACKAGED ? ['main-job.spec.ts', 'install/app.ts'] : '*.spec.ts';

export default defineConfig({
  testMatch: process.env.TEST_SCREENSHOTS ? '*.tour.ts' : specs,
  outputDir: '../test-results',
  reporter: 'list',
  // Windows on one display would take the keyboard from each other.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // Limits for something that hangs, not measures of speed.
  timeout: process.env.TEST_SCREENSHOTS ? 300_000 : 240_000,
  expect: { timeout: 90_000 },
});
