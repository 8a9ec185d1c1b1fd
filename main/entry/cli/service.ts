import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CockpitError } from '../../../shared/protocol/errors';
import { prepareDataFolder, type DataFolder } from '../../foundation/files/data-folder';
import { nullIfMissing } from '../../foundation/files/files';
import { installLauncher } from '../../foundation/install/launcher';
import type { ServiceManager } from '../../platform/contract';
import { platform } from '../../platform/platform';
import { describeRunError, run } from '../../platform/run';
import { Unsupported } from '../../platform/unsupported';

export interface ServiceState {
  installed: boolean;
  file: string;
}

function manager(): ServiceManager {
  if (platform.services instanceof Unsupported) throw new CockpitError('NOT_SUPPORTED', platform.services.reason);
  return platform.services;
}

// The launcher's path stays the same through updates, and it names its own data folder.
const fileFor = ({ launcher }: DataFolder): string => manager().file([launcher, 'serve', '--service']);

async function runAll(commands: string[][]): Promise<void> {
  for (const [program = '', ...args] of commands)
    await run(program, args).catch((error: unknown) => {
      const command = [program, ...args].join(' ');
      throw new CockpitError(
        'SERVICE_FAILED',
        `"${command}" failed, and nothing was changed: ${describeRunError(program, error)}`,
      );
    });
}

/** Refuses a file that the user has edited, or that serves another data folder. */
export async function serviceState(folder: DataFolder): Promise<ServiceState> {
  const file = manager().path();
  const text = await readFile(file, 'utf8').catch(nullIfMissing);
  if (text !== null && text !== fileFor(folder))
    throw new CockpitError(
      'SERVICE_FAILED',
      `${file} was edited, or is for another data folder. It was left as it is.`,
    );
  return { installed: text !== null, file };
}

export async function installService(folder: DataFolder, programs: string): Promise<ServiceState & { advice: string }> {
  const { installed, file } = await serviceState(folder);
  if (!installed) {
    prepareDataFolder(folder);
    if (!existsSync(folder.launcher)) await installLauncher(folder, programs);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, fileFor(folder), { flag: 'wx' });
    await runAll(manager().start()).catch(async (error: unknown) => {
      await rm(file);
      throw error;
    });
  }
  return { installed: true, file, advice: manager().advice };
}

export async function removeService(folder: DataFolder): Promise<ServiceState> {
  const { installed, file } = await serviceState(folder);
  if (installed) await runAll(manager().stop()).then(() => rm(file));
  return { installed: false, file };
}
