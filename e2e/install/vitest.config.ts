import { defineConfig } from 'vitest/config';

export default defineConfig({
  // On Node before 22.14 the first install compiles SQLite.
  test: {
    include: ['e2e/install/{npm,start}.ts'],
    testTimeout: 900_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
