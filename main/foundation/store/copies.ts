import { readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** A store's backups from before migrations and its damaged predecessors, each with the time of its last change. */
function copiesOf(store: string): { files: string[]; at: number }[] {
  const kinds = new RegExp(`^${basename(store).replaceAll('.', '\\.')}\\.(before-migration-\\d+|damaged-\\w+)$`);
  const names = readdirSync(dirname(store));
  return names
    .filter((name) => kinds.test(name))
    .map((name) => {
      const files = [name, `${name}-wal`]
        .filter((each) => names.includes(each))
        .map((each) => join(dirname(store), each));
      return { files: [...files, `${files[0]}-shm`], at: Math.max(...files.map((file) => statSync(file).mtimeMs)) };
    });
}

function removeCopies(store: string, isDue: (at: number) => boolean): void {
  for (const { files, at } of copiesOf(store)) if (isDue(at)) for (const file of files) rmSync(file, { force: true });
}

/** For a record that is being deleted: a copy that was made since its creation holds it too. */
export const removeCopiesSince = (store: string, createdAt: number): void =>
  removeCopies(store, (at) => at >= createdAt);

export const removeCopiesBefore = (store: string, time: number): void => removeCopies(store, (at) => at < time);
