import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: process.env.TEST_SCREENSHOTS ? 'screenshots.ts' : '*.spec.ts',
  outputDir: '../test-results',
  reporter: 'list',
  // Windows on one display would take the keyboard from each other.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // Limits for something that hangs, not measures of speed.
  timeout: 120_000,
  expect: { timeout: 30_000 },
});
