import type { Report } from '../../../shared/features/pull-requests/model';
import { oneLine } from '../../../shared/lib/text';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { adapterOf, type AgentRegistry } from '../../agents/registry';
import type { Launcher } from '../../core/sessions/launcher';
import type { SessionRow } from '../../core/sessions/session-row';
import type { Workspaces } from '../../core/workspaces/workspaces';
import type { StartRequest } from '../../core/worktrees/start-point';
import type { Worktrees } from '../../core/worktrees/worktrees';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { fetchBranch, remoteBranch, track } from '../../foundation/git/branches';
import { checkoutOf, requireSource } from '../../foundation/git/checkout';
import type { Git } from '../../foundation/git/git';
import type { Gh } from './gh';
import { fetchReport } from './report';
import { baseRepository, remoteOf, requireRemotes, type Remote } from './repository';
import { fetchTopic, promptFor } from './topics';

const TITLE_LENGTH = 80;

export interface StartContext {
  gh: Gh;
  agents: AgentRegistry;
  launcher: Launcher;
  workspaces: Workspaces;
  worktrees: Worktrees;
}

/** The set-up command runs a checkout's code, and an agent its hooks, before anyone is asked. */
function requireTrusted({ number, url, head, headRepository }: Report, remotes: Remote[], trust?: string): void {
  if (remotes.some(({ repository }) => repository === headRepository?.toLowerCase())) return;
  if (trust && head.startsWith(trust)) return;
  throw new CockpitError(
    'UNTRUSTED_FORK',
    `#${number} comes from ${headRepository ?? 'a deleted fork'}. The set-up command and the agent’s hooks would run its code as you. Read it at ${url}/files\nTo start on exactly this commit, add: --trust ${head.slice(0, 12)}`,
    { commit: head, repository: headRepository, url },
  );
}

/** Fetches from the repository that it was opened in, which also has the commits of a fork. Gives its base. */
async function fetchPullRequest(git: Git, remote: string, report: Report): Promise<string> {
  const { number, head, baseBranch } = report;
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
  await git.run(['fetch', ...options, '--', remote, `+refs/pull/${number}/head:refs/remotes/${remote}/pr/${number}`]);
  if (!(await git.commitOf(head)))
    throw new CockpitError('FETCH_FAILED', `#${number} changed while it was being fetched. Try again.`);
  await fetchBranch(git, remoteBranch(remote, baseBranch));
  return `${remote}/${baseBranch}`;
}

/** The first of `names` that will do. A branch of the user's does if it has all of the pull request; none is moved. */
async function branchFor(git: Git, head: string, names: string[]): Promise<StartRequest> {
  for (const name of names) {
    const local = await git.commitOf(`refs/heads/${name}`);
    if (!local) return { branch: name, startAt: head };
    if ((await git.contains(local, head)) && !(await checkoutOf(git, name))) return { checkout: name };
  }
  const problem = `The branch ${names.at(-1)} is checked out already, or lacks commits of the pull request.`;
  throw new CockpitError('BRANCH_EXISTS', `${problem} Give the new branch another name.`);
}

/** Starts a session in a new worktree, on a pull request's branch or for an issue. */
export async function startFromGitHub(
  { gh, agents, launcher, workspaces, worktrees }: StartContext,
  { reference, trust, branch, base, ...input }: ParsedInputOf<'session.from-github'>,
): Promise<{ session: SessionRow; report?: Report }> {
  const choice = await agents.choose(input.agent);
  await launcher.check(choice, input);
  const cwd = await canonicalFolder(input.cwd);
  const git = worktrees.git(cwd);
  await requireSource(git);
  const remotes = await requireRemotes(git);
  const repository = await baseRepository(gh, git);
  const topic = await fetchTopic(gh, repository, reference);
  const title = input.title ?? oneLine(`#${topic.number} ${topic.title}`, TITLE_LENGTH);
  // A shell would run its prompt, so it gets none of GitHub's text.
  const prompt = adapterOf(choice).conversations ? promptFor(topic, input.prompt) : input.prompt;
  if (topic.__typename === 'Issue')
    return { session: await launcher.startSession({ ...input, title, prompt, branch, base, worktree: true }) };

  if (base) throw new CockpitError('INVALID_INPUT', 'A pull request has its own base. Leave out --base.');
  const report = await fetchReport(gh, topic.url);
  requireTrusted(report, remotes, trust);
  const named = (wanted: string | null): string | undefined =>
    remotes.find((each) => each.repository === wanted?.toLowerCase())?.name;
  const upstream = named(`${repository.owner}/${repository.name}`) ?? remotes[0]?.name ?? '';
  const theirs = named(report.headRepository) ? [report.headBranch] : [];
  const request = {
    base: await fetchPullRequest(git, upstream, report),
    ...(await branchFor(git, report.head, branch ? [branch] : [...theirs, `pr-${report.number}`])),
  };
  const worktree = await worktrees.create({ cwd, workspace: workspaces.containing(cwd), title, ...request });
  try {
    const source = report.headRepository && remoteOf(remotes, report.headRepository, repository);
    if (source && !request.checkout) await track(git, worktree.branch, remoteBranch(source, report.headBranch));
    return { session: await launcher.startSession({ ...input, title, prompt, cwd: worktree.cwd }), report };
  } catch (error) {
    await worktrees.takeBack(worktree);
    throw error;
  }
}
