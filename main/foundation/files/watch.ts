import { existsSync, statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';
import { log } from '../log/log';

const UNWATCHED_POLL_MS = 2_000;

/**
 * Reports changes in a folder, which need not exist yet. The name is null when anything may have changed.
 * Returns the function that stops watching.
 */
export function watchFolder(folder: string, onChange: (name: string | null) => void): () => void {
  let stop = (): void => undefined;
  let watched = '';

  function follow(): void {
    let nearest = folder;
    while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
    if (nearest === watched) return;
    const moved = watched !== '';
    stop();
    watched = nearest;
    try {
      const watcher = watch(nearest, (kind, name) => {
        if (nearest === folder) onChange(name);
        if (kind === 'rename') follow();
      });
      stop = () => watcher.close();
      watcher.on('error', follow);
    } catch (error) {
      // Editors often use up the system's allowance of watches.
      log.warn({ err: error, folder }, 'Cannot watch a folder, so it is polled');
      const poll = setInterval(() => onChange(null), UNWATCHED_POLL_MS);
      stop = () => clearInterval(poll);
      return;
    }
    // The next folder down may have appeared before the watch began.
    follow();
    if (moved && nearest === folder) onChange(null);
  }

  follow();
  return () => stop();
}

/** Reports changes to a file, which need not exist yet. Returns the function that stops watching. */
export function watchFile(path: string, onChange: () => void): () => void {
  let own: FSWatcher | undefined;
  let watchedInode: number | undefined;

  // On macOS a folder's watch is silent about a file until its writer closes it, so the file is watched too.
  function follow(): void {
    try {
      const inode = statSync(path, { throwIfNoEntry: false })?.ino;
      if (inode === watchedInode) return;
      own?.close();
      watchedInode = inode;
      own = inode === undefined ? undefined : watch(path, () => onChange()).on('error', () => onChange());
    } catch (error) {
      log.warn({ err: error, path }, 'Cannot watch a file, so only its folder is watched');
    }
  }

  const stopWatchingFolder = watchFolder(dirname(path), (name) => {
    if (name !== null && name !== basename(path)) return;
    follow();
    onChange();
  });
  follow();
  return () => {
    stopWatchingFolder();
    own?.close();
  };
}
