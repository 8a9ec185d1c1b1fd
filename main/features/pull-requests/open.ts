import which from 'which';
import type { Worktree } from '../../../shared/features/worktrees/model';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Git } from '../../foundation/git/git';
import { describeRunError, run } from '../../platform/run';

const GH_TIMEOUT_MS = 120_000;

async function remoteFor(git: Git, baseBranch: string): Promise<string> {
  const remotes = (await git.run(['remote'])).split('\n');
  const settings = [`branch.${baseBranch}.pushRemote`, 'remote.pushDefault', `branch.${baseBranch}.remote`];
  const preferred = await Promise.all(
    settings.map(async (name) => (await git.runExpecting(['config', name], [1])).output),
  );
  const remote = [...preferred, 'origin', remotes[0]].find((name) => name && remotes.includes(name));
  if (!remote)
    throw new CockpitError('NO_REMOTE', 'The repository has no remote. Add one with: git remote add origin URL');
  return remote;
}

/** Pushes the branch, and gives the address of its pull request. For one that has a pull request, it only pushes. */
export async function openPullRequest(
  git: Git,
  { branch, baseBranch, head, pullRequest }: Worktree & { baseBranch: string; head: string },
  { title, body, draft }: ParsedInputOf<'worktree.pr'>,
): Promise<string> {
  const program = await which('gh', { path: git.environment.PATH, nothrow: true });
  if (!program) throw new CockpitError('GH_NOT_FOUND', 'GitHub’s gh is not installed. See https://cli.github.com');
  const gh = (args: string[], context: string): Promise<string> =>
    run(program, args, {
      cwd: git.cwd,
      env: { ...git.environment, GH_PROMPT_DISABLED: '1' },
      timeoutMs: GH_TIMEOUT_MS,
    }).catch((error: unknown) =>
      Promise.reject(new CockpitError('GH_FAILED', `${context} ${describeRunError('gh', error)}`)),
    );
  const remote = await remoteFor(git, baseBranch);
  await gh(['repo', 'view', '--json', 'name'], 'Nothing was pushed. gh says:');
  // The commit that was checked, not the branch: its agent may have committed while gh answered.
  await git.run(['push', '--quiet', remote, `${head}:refs/heads/${branch}`]);
  await git.run(['config', `branch.${branch}.remote`, remote]);
  await git.run(['config', `branch.${branch}.merge`, `refs/heads/${branch}`]);
  if (pullRequest) return pullRequest;

  const text = [...(title ? [`--title=${title}`] : []), ...(body ? [`--body=${body}`] : [])];
  const args = ['pr', 'create', `--base=${baseBranch}`, '--fill', ...text, ...(draft ? ['--draft'] : [])];
  const output = await gh(args, `${branch} was pushed to ${remote}, but no pull request was opened. gh says:`);
  return output.trim().split('\n').at(-1) ?? '';
}
