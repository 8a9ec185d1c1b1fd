import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { LauncherSpec, Runtime } from '../../platform/contract';
import { platform } from '../../platform/platform';
import type { DataFolder } from '../files/data-folder';
import { replaceFile } from '../files/files';
import { keepApp } from './kept-app';

/** Programs that agents depend on. They are copied, so that they work while the app is closed or being updated. */
const STANDALONE_PROGRAMS = [
  'hook',
  'guard',
  'practice-agent',
  'acp-holder',
  'codex-holder',
  'codex-helper',
  'mcp',
  'job-runner',
];
/** Agents load the mod and the extension themselves, and Perl runs the last, so the launcher does not know them. */
const COPIED = [
  ...STANDALONE_PROGRAMS.map((name) => `${name}.mjs`),
  'claude-mod.mjs',
  'pi-extension.mjs',
  'codex-holder.pl',
];

export const launcherFiles = ({ bin, launcher }: DataFolder): string[] => [
  launcher,
  ...COPIED.map((name) => join(bin, name)),
];

/** Writes `bin/wheelhouse`: a path that stays the same when the app moves, and needs no Node on PATH. Gives what it runs. */
export async function installLauncher(folder: DataFolder, programs: string): Promise<Runtime> {
  for (const name of COPIED) {
    const [program, copy] = [await readFile(join(programs, name)), join(folder.bin, name)];
    // So that a nearly full disk does not stop the start.
    if (!(await readFile(copy).catch(() => null))?.equals(program)) await replaceFile(copy, program);
  }
  // An earlier version's.
  for (const path of (await readdir(folder.bin)).map((name) => join(folder.bin, name)))
    if (path.endsWith('.mjs') && !launcherFiles(folder).includes(path)) await rm(path, { force: true });
  const own = { binary: process.execPath, programs };
  const write = (...runtimes: LauncherSpec['runtimes']): Promise<void> =>
    replaceFile(
      folder.launcher,
      platform.install.launcherScript({ ...folder, standalone: STANDALONE_PROGRAMS, runtimes }),
      0o700,
    );
  // Without the copy for now, since an older one is about to be deleted.
  await write(own);
  const kept = await keepApp(own, join(folder.home, 'runtime'));
  if (kept) await write(kept, own);
  return kept ?? own;
}
