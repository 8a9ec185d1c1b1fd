import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build as bundle } from 'esbuild';
import { build as buildPage } from 'vite';
import { bundleCli, CLI_PARTS } from './cli-bundle.mjs';
import { clientTypes } from './client-types.mjs';
import { prepareNativeModules } from './dependencies.mjs';
import { ROOT } from './shell.mjs';

const DIST = join(ROOT, 'dist');

/** @type {import('esbuild').BuildOptions & { outdir: string }} */
const FOR_NODE = {
  absWorkingDir: ROOT,
  outdir: join(DIST, 'main'),
  bundle: true,
  // Names stay, for the stacks in the log.
  minifyWhitespace: true,
  minifySyntax: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  outExtension: { '.js': '.mjs' },
  external: ['electron', 'better-sqlite3', 'node-pty'],
  // Its usual entry point loads its parts in a way that no bundler can follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

// A tarball holds none: they are built where it is installed.
if (!process.argv.includes('--no-native-modules')) await prepareNativeModules();
rmSync(DIST, { recursive: true, force: true });
await Promise.all([
  bundleCli(FOR_NODE),
  bundle({
    ...FOR_NODE,
    splitting: true,
    entryPoints: { desktop: 'main/entry/desktop/main.ts', ...CLI_PARTS },
  }),
  bundle({
    ...FOR_NODE,
    entryPoints: { 'search-worker': 'main/core/search/worker.ts', client: 'main/entry/client/main.ts' },
  }),
  // Each is one file, since it is copied to the data folder or outlives the app.
  bundle({
    ...FOR_NODE,
    entryPoints: {
      hook: 'main/entry/hook/main.ts',
      guard: 'main/entry/guard/main.ts',
      'practice-agent': 'main/entry/practice-agent/main.ts',
      'job-runner': 'main/entry/job-runner/main.ts',
      mcp: 'main/entry/mcp/main.ts',
      'acp-holder': 'main/entry/acp-holder/main.ts',
      'terminal-holder': 'main/entry/terminal-holder/main.ts',
      'codex-holder': 'main/entry/codex-holder/main.ts',
      'codex-helper': 'main/entry/codex-helper/main.ts',
      'pi-extension': 'main/entry/pi-extension/main.ts',
    },
  }),
  // Claude Code runs it without Node, and reads from its source which calls it makes.
  bundle({
    ...FOR_NODE,
    platform: 'neutral',
    banner: {},
    minifyWhitespace: false,
    minifySyntax: false,
    entryPoints: { 'claude-mod': 'main/entry/claude-mod/main.ts' },
  }),
  // A sandboxed preload script cannot be a module.
  bundle({
    ...FOR_NODE,
    format: 'cjs',
    banner: {},
    outExtension: { '.js': '.cjs' },
    entryPoints: ['preload/preload.ts'],
  }),
  buildPage({
    configFile: false,
    root: join(ROOT, 'renderer'),
    logLevel: 'warn',
    // Inlined fonts would need a looser content policy.
    build: {
      outDir: join(DIST, 'renderer'),
      target: 'es2023',
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      emptyOutDir: false,
      rolldownOptions: {
        // Libraries mark their modules "use client", which means nothing outside server rendering.
        onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
        // What the first screen needs is one file, since each request waits for the busy main process.
        output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } },
      },
    },
  }),
]);
writeFileSync(join(DIST, 'main', 'client.d.mts'), await clientTypes());
cpSync(join(ROOT, 'main/entry/codex-holder/holder.pl'), join(DIST, 'main', 'codex-holder.pl'));
cpSync(join(ROOT, 'assets'), join(DIST, 'assets'), { recursive: true });
