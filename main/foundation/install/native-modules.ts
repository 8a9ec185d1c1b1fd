import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { CockpitError } from '../../../shared/protocol/errors';

/** What better-sqlite3's own binaries need. An older runtime crashes on loading them, without a word. */
const PREBUILT_NODE_API = 10;

const load = createRequire(import.meta.url);

function areBuilt(): boolean {
  const compiled = join(load.resolve('better-sqlite3'), '../../build/Release/better_sqlite3.node');
  try {
    load('node-pty');
    return Number(process.versions.napi) >= PREBUILT_NODE_API || existsSync(compiled);
  } catch {
    return false;
  }
}

/** npm may have been told to run no install scripts, or the package was installed under a newer Node. */
export function requireNativeModules(appFolder: string): void {
  if (areBuilt()) return;
  const script = join(appFolder, '..', 'scripts', 'native-modules.mjs');
  throw new CockpitError(
    'NOT_BUILT',
    `Wheelhouse’s native modules are not built for Node ${process.version}. Run: node "${script}"`,
  );
}
