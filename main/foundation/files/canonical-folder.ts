import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute } from 'node:path';
import { CockpitError } from '../../../shared/protocol/errors';
import { expandHome } from './files';

/** The one true path of an existing folder, or an error that says what is wrong with it. */
export async function canonicalFolder(given: string): Promise<string> {
  const path = expandHome(given);
  if (!isAbsolute(path)) throw new CockpitError('INVALID_INPUT', `Give the folder’s full path, not "${given}".`);
  try {
    const real = await realpath(path);
    if (!(await stat(real)).isDirectory()) {
      const folder = dirname(real);
      throw new CockpitError('NOT_A_FOLDER', `${path} is a file. Its folder is ${folder}.`, { folder });
    }
    await access(real, constants.X_OK);
    return real;
  } catch (error) {
    if (error instanceof CockpitError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      throw new CockpitError('FOLDER_NOT_FOUND', `The folder ${path} does not exist.`);
    }
    throw new CockpitError('FOLDER_UNREADABLE', `The folder ${path} cannot be opened: ${message}`);
  }
}
