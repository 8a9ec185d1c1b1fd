import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../support/sandbox';

/** Stands for the built app. It is under `node_modules`, where the worker finds SQLite. */
export const APP_FOLDER = join(ROOT, 'node_modules/.cache/wheelhouse-in-process');

/** Vitest's global set-up. A worker thread cannot run TypeScript, so the search worker alone is bundled. */
export async function setup() {
  mkdirSync(join(APP_FOLDER, 'renderer'), { recursive: true });
  await build({
    entryPoints: [join(ROOT, 'main/core/search/worker.ts')],
    outfile: join(APP_FOLDER, 'main/search-worker.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['better-sqlite3'],
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
  });
}
