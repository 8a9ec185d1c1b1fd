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
    outfile: join(APP_FOLDER, 'main/search-worker.js'),
    bundle: true,
    platform: 'node',
    external: ['better-sqlite3'],
    // Only the code that loads Windows' system calls uses it, and the worker never does.
    logOverride: { 'empty-import-meta': 'silent' },
  });
}
