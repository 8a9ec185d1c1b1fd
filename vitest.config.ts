import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: [process.env.TEST_BENCH ? 'e2e/bench/*.ts' : '{shared,main,renderer,e2e}/**/*.test.ts'],
    setupFiles: ['e2e/support/seed.ts'],
    // Limits for something that hangs, not measures of speed: on two busy cores, OpenCode can take half a minute to start.
    testTimeout: process.env.TEST_BENCH ? 600_000 : 240_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 90_000 } },
    maxWorkers: 2,
  },
});
