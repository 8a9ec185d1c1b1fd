import { dirname, join } from 'node:path';
import { programName } from '../../../../shared/features/approvals/runs-anything';
import { mayExist } from '../../../foundation/files/files';
import { walk } from '../reach';

const isRepository = async (folder: string): Promise<boolean> =>
  (await mayExist(join(folder, 'refs'))) || mayExist(join(folder, 'commondir'));

/**
 * Whether git would take ordinary files for its repository. Their `config` can name a program to run, and unlike one in
 * `.git`, it can be cloned, or written under a rule for edits.
 */
export async function usesBareRepository(argv: string[], cwd: string): Promise<boolean> {
  const start = argv.findIndex((word) => programName(word) === 'git');
  if (start < 0) return false;
  let folder = cwd;
  for (let at = start + 1; argv[at]?.startsWith('-'); at++)
    if (argv[at] === '-C') folder = await walk(folder, argv[++at] ?? '');
  for (; folder !== dirname(folder) && !(await mayExist(join(folder, '.git'))); folder = dirname(folder))
    if ((await mayExist(join(folder, 'HEAD'))) && (await isRepository(folder))) return true;
  return false;
}
