import { defaultExclude, defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

type Options = NonNullable<TestProjectInlineConfiguration['test']>;

const SMALL: Options = {
  testTimeout: 30_000,
  expect: { poll: { timeout: 10_000, interval: 20 } },
};

// Loading every feature takes longer than most of these tests, so their files share one load.
const IN_PROCESS: Options = { ...SMALL, isolate: false, globalSetup: 'e2e/in-process/support/app-folder.ts' };

// Limits for something that hangs, not measures of speed: on two busy cores, OpenCode can take half a minute to start.
const REAL_PROGRAMS: Options = {
  testTimeout: 240_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 90_000 } },
};

/** The tests in `folder`, less those in the folders that other tiers take. So each file is in exactly one. */
const tier = (name: string, folder: string, others: string[], options: Options) => ({
  test: {
    name,
    include: [`${folder}**/*.test.ts`],
    exclude: [...defaultExclude, ...others.map((other) => `${other}**`)],
    setupFiles: ['e2e/support/seed.ts'],
    ...options,
  },
});

const TIERS = [
  tier('unit', '', ['e2e/', 'release/', 'test-results/'], SMALL),
  tier('in-process', 'e2e/in-process/', ['e2e/in-process/git/'], IN_PROCESS),
  // Each of these starts git hundreds of times.
  tier('git', 'e2e/in-process/git/', [], { ...IN_PROCESS, testTimeout: 120_000 }),
  tier('smoke', 'e2e/smoke/', [], REAL_PROGRAMS),
  tier('long', 'e2e/', ['e2e/in-process/', 'e2e/smoke/'], REAL_PROGRAMS),
];

export default defineConfig({
  test: {
    maxWorkers: 2,
    ...(process.env.TEST_BENCH
      ? { ...REAL_PROGRAMS, include: ['e2e/bench/*.ts'], testTimeout: 600_000 }
      : { projects: TIERS }),
  },
});
