import { existsSync } from 'node:fs';
import { access, constants, mkdir, readdir, rename, stat } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import type { Runtime } from '../../platform/contract';
import { platform } from '../../platform/platform';
import { run } from '../../platform/run';
import { sha256 } from '../crypto/secrets';
import { isWithin } from '../files/files';
import { log } from '../log/log';

const COPY_TIMEOUT_MS = 120_000;

/** An AppImage's mount ends with the app, and a folder of the user's can be moved. A system package stays put. */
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

// The system's cp and rm, since Electron's fs takes app.asar for a folder.
const remove = (path: string): Promise<string> => run('rm', ['-rf', path], { timeoutMs: COPY_TIMEOUT_MS });

async function copyApp(own: Runtime, store: string): Promise<Runtime> {
  const [source, id] = [dirname(own.binary), await buildId(own)];
  const copy = join(store, id);
  await mkdir(store, { recursive: true, mode: 0o700 });
  // What still runs from an older copy keeps the files that it has mapped.
  for (const name of await readdir(store)) if (name !== id) await remove(join(store, name));
  if (!existsSync(copy)) {
    const partial = `${copy}.partial`;
    await mkdir(partial);
    // By name, since the app may have been unpacked among other files, or above the data folder.
    const parts = (await readdir(source))
      .map((name) => join(source, name))
      .filter(
        (path) => path === own.binary || /\/(resources|libffmpeg\.so|icudtl\.dat|\w*snapshot\w*\.bin)$/.test(path),
      );
    await run('cp', ['-R', ...parts, partial], { timeoutMs: COPY_TIMEOUT_MS });
    await rename(partial, copy);
  }
  return { binary: join(copy, relative(source, own.binary)), programs: join(copy, relative(source, own.programs)) };
}

/** A copy in `store` of what a packaged Linux app needs to act as Node. Null where none is needed, or none fits. */
export async function keepApp(own: Runtime, store: string): Promise<Runtime | null> {
  if (isWithin(store, own.binary) || !(await mayVanish(own))) return null;
  try {
    return await copyApp(own, store);
  } catch (error) {
    log.warn({ err: error }, 'Failed to keep a copy of the app, so hooks need it to stay where it is');
    await remove(store).catch(() => undefined);
    return null;
  }
}
