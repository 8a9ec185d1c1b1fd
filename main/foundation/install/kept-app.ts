import * as ownFs from 'node:fs';
import { access, constants, mkdir, readdir, rename, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, extname, join, relative } from 'node:path';
import type { Runtime } from '../../platform/contract';
import { platform } from '../../platform/platform';
import { sha256 } from '../crypto/secrets';
import { isWithin } from '../files/files';
import { log } from '../log/log';

// Electron's fs takes app.asar for a folder.
const fs = process.versions.electron ? (createRequire(import.meta.url)('original-fs') as typeof ownFs) : ownFs;
const NEEDED = /^(resources|libffmpeg\.so|ffmpeg\.dll|icudtl\.dat|\w*snapshot\w*\.bin)$/;

/**
 * An AppImage's mount ends with the app, a folder of the user's can be moved, and the Windows installer ends whatever
 * runs from its folder. A system package stays put.
 */
async function mayVanish({ binary, programs }: Runtime): Promise<boolean> {
  if (!platform.install.appMayMove || !isWithin(join(dirname(binary), 'resources'), programs)) return false;
  if (process.env.APPIMAGE) return true;
  return access(dirname(binary), constants.W_OK).then(
    () => true,
    () => false,
  );
}

/** The programs' file names hold hashes of their content, which tells two builds of one version apart. */
async function buildId({ binary, programs }: Runtime): Promise<string> {
  const { size, mtimeMs } = await stat(binary);
  return sha256(JSON.stringify([size, mtimeMs, await readdir(programs)])).slice(0, 12);
}

const remove = (path: string): Promise<void> => fs.promises.rm(path, { recursive: true, force: true });

/** File by file, since `cp` would not use the original fs. */
async function copyTree(from: string, to: string): Promise<void> {
  const entry = await fs.promises.lstat(from);
  if (entry.isSymbolicLink()) return fs.promises.symlink(await fs.promises.readlink(from), to);
  if (!entry.isDirectory()) return fs.promises.copyFile(from, to, constants.COPYFILE_FICLONE);
  await mkdir(to);
  for (const name of await fs.promises.readdir(from)) await copyTree(join(from, name), join(to, name));
}

async function copyApp(own: Runtime, store: string): Promise<Runtime> {
  const [source, id] = [dirname(own.binary), await buildId(own)];
  const copy = join(store, id);
  // The Windows installer may also end processes by the app's name.
  const binary = `wheelhouse-node${extname(own.binary)}`;
  await mkdir(store, { recursive: true, mode: 0o700 });
  // What still runs from an older copy keeps the files that it has mapped. Windows refuses to delete a binary that
  // runs, and that copy then stays whole until a later start.
  for (const old of (await readdir(store)).filter((name) => name !== id).map((name) => join(store, name)))
    await remove(join(old, binary)).then(
      () => remove(old),
      () => undefined,
    );
  if (!fs.existsSync(copy)) {
    const partial = `${copy}.partial`;
    await mkdir(partial);
    try {
      await copyTree(own.binary, join(partial, binary));
      // By name, since the app may have been unpacked among other files, or above the data folder.
      for (const name of await readdir(source))
        if (NEEDED.test(name)) await copyTree(join(source, name), join(partial, name));
      await rename(partial, copy);
    } finally {
      await remove(partial);
    }
  }
  return { binary: join(copy, binary), programs: join(copy, relative(source, own.programs)) };
}

/** A copy in `store` of what a packaged app needs to act as Node. Null where none is needed, or none fits. */
export async function keepApp(own: Runtime, store: string): Promise<Runtime | null> {
  if (isWithin(store, own.binary) || !(await mayVanish(own))) return null;
  try {
    return await copyApp(own, store);
  } catch (error) {
    log.warn({ err: error }, 'Failed to keep a copy of the app, so hooks need it to stay where it is');
    return null;
  }
}
