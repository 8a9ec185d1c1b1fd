import type { RequestDetail } from '../../../shared/features/approvals/model';
import { examine, type Findings } from './programs/examine';
import { scriptOf } from './shell/command-line';
import { obstacleOf } from './shell/obstacle';
import { stepsOf } from './shell/steps';

const PROGRAMS = `ls cat head tail wc nl grep rg find sed awk sort uniq cut tr jq diff tree stat du pwd echo true basename
  dirname which`;
const GIT =
  'status, diff, log, show, blame, grep, ls-files, rev-parse, branch --show-current, stash list, worktree list';

/** Under a prefix rule for one of these, only reading gets through. */
export const READ_ONLY_PREFIXES: string[][] = [
  ...PROGRAMS.split(/\s+/).map((name) => [name]),
  ...GIT.split(', ').map((words) => ['git', ...words.split(' ')]),
];

/** The common programs that change the files that they are given. */
export const WRITES_FILES = /^(sed|tee|cp|mv|rm|touch)$/;

export const startsWith = (argv: string[], words: string[]): boolean =>
  words.every((word, index) => word === argv[index]);

export const isReadOnly = (argv: string[], { risks }: Findings): boolean =>
  argv[0] === 'cd' || (READ_ONLY_PREFIXES.some((words) => startsWith(argv, words)) && risks.length === 0);

/** True only if it is known to change no file. */
export async function isReadOnlyRequest(detail: RequestDetail, cwd: string): Promise<boolean> {
  if (detail.kind !== 'command') return detail.kind === 'tool' && detail.access !== undefined;
  try {
    for (const step of await stepsOf(scriptOf(detail), cwd, {}))
      if (step.writes.length > 0 || !isReadOnly(step.argv, await examine(step.argv, step.cwd))) return false;
    return true;
  } catch (error) {
    obstacleOf(error);
    return false;
  }
}
