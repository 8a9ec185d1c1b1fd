import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['e2e/windows/main-job.ts'],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000, interval: 200 } },
  },
});
