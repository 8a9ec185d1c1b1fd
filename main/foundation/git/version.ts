import { run, type Environment } from '../../platform/run';

/** For `worktree list -z` and `merge-tree --write-tree`. */
const OLDEST = { major: 2, minor: 38 };

/** Says so if the installed git is too old for worktrees and merges; else null. */
export async function whyGitIsTooOld(env: Environment): Promise<string | null> {
  const [version, major, minor] = /(\d+)\.(\d+)/.exec(await run('git', ['--version'], { env })) ?? [];
  const isOld = version !== undefined && (Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) < 0;
  return isOld
    ? `Your git is ${version}, and worktrees and merges need ${OLDEST.major}.${OLDEST.minor} or later.`
    : null;
}
