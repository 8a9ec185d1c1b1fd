import { basename, delimiter, join, resolve } from 'node:path';
import { isWithin, mayExist } from '../../../foundation/files/files';
import { WRITES_FILES } from '../read-only';
import { refuse } from '../shell/obstacle';
import type { ExaminedStep } from './rivals';

/**
 * Rules vouch for what programs such as `ls` and `git` do. Where the PATH has a folder of the project, as with direnv,
 * the agent may have put another program there under that name, or may do so in this command.
 */
export async function checkShadowing(steps: ExaminedStep[], root: string, searchPath = ''): Promise<void> {
  for (const step of steps) {
    const [name = ''] = step.argv;
    if (name === 'cd' || !(step.isReadOnly || name === 'git' || WRITES_FILES.test(name))) continue;
    const folders = searchPath
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => resolve(step.cwd, folder));
    const mayBeWritten = steps.some(({ argv, writes, isReadOnly }) =>
      [...(isReadOnly ? [] : argv.slice(1)), ...writes].some((word) => basename(word) === name),
    );
    for (const folder of folders.filter((each) => isWithin(root, each)))
      if (mayBeWritten || (await mayExist(join(folder, name))))
        refuse(`may run the project’s own ${join(folder, name)}`);
  }
}
