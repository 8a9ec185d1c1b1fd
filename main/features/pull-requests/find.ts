import * as z from 'zod';
import type { Worktree } from '../../../shared/features/worktrees/model';
import type { Git } from '../../foundation/git/git';
import type { Gh } from './gh';
import type { Remote, Repository } from './repository';

const QUERY = `query Find($owner: String!, $name: String!, $branch: String!) {
  repository(owner: $owner, name: $name) {
    pullRequests(headRefName: $branch, first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { url state createdAt headRepository { nameWithOwner } }
    }
  }
}`;

const Found = z.object({
  url: z.string(),
  state: z.string(),
  createdAt: z.string(),
  headRepository: z.object({ nameWithOwner: z.string() }).nullable(),
});
const Answer = z.object({ repository: z.object({ pullRequests: z.object({ nodes: z.array(Found.nullable()) }) }) });

/** The branch that a local one was set to track, as its remote names it. */
export async function trackedName(git: Git, branch: string): Promise<string | null> {
  const { output } = await git.runExpecting(['config', `branch.${branch}.merge`], [1]);
  return /^refs\/heads\/(.+)/.exec(output)?.[1] ?? null;
}

/** Whether this clone knows of the branch on any remote. */
export async function wasPushed(git: Git, branch: string, remotes: Remote[]): Promise<boolean> {
  const copies = remotes.map(({ name }) => `refs/remotes/${name}/${branch}`);
  return (await git.run(['for-each-ref', ...copies])) !== '' || (await trackedName(git, branch)) === branch;
}

/** The address of a worktree's pull request, whoever opened it. */
export async function findPullRequest(
  gh: Gh,
  { host, ...repository }: Repository,
  remotes: Remote[],
  { branch, createdAt }: Worktree,
): Promise<string | null> {
  const { nodes } = (await gh.graphql(host, QUERY, { ...repository, branch }, Answer)).repository.pullRequests;
  // A stranger's fork may have a branch of the same name, and the name may have been used before.
  const ours = nodes.filter((each) =>
    remotes.some(({ repository }) => repository === each?.headRepository?.nameWithOwner.toLowerCase()),
  );
  const found =
    ours.find((each) => each?.state === 'OPEN') ?? ours.find((each) => Date.parse(each?.createdAt ?? '') >= createdAt);
  return found?.url ?? null;
}
