import { existsSync } from 'node:fs';
import { Timer } from '../foundation/clock/timer';
import { prepareDataFolder, subfoldersOf, type DataFolder } from '../foundation/files/data-folder';
import { log } from '../foundation/log/log';

// A watch on the data folder would wake us for every write to the store.
const LOOK_EVERY_MS = 3_000;

interface Kept {
  paths: string[];
  restore(): unknown;
}

/** Puts back what a cleaner of old or empty files removes while the cockpit runs. Returns the function that stops. */
export function restoreMissingFiles(folder: DataFolder, kept: Kept[]): () => void {
  const all = [{ paths: subfoldersOf(folder), restore: () => prepareDataFolder(folder) }, ...kept];
  const timer = new Timer('look after the data folder', async () => {
    // Without its store, the folder is being deleted on purpose.
    for (const each of existsSync(folder.database) ? all : []) {
      try {
        if (!each.paths.every(existsSync)) await each.restore();
      } catch (error) {
        log.error({ err: error, paths: each.paths }, 'Failed to put back a file');
      }
    }
    timer.start(LOOK_EVERY_MS);
  });
  timer.start(LOOK_EVERY_MS);
  return () => timer.dispose();
}
