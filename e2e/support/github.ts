import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { writeFiles, type repository } from './repository';
import type { Sandbox } from './sandbox';

type Variables = Record<string, string | number | boolean | null>;
type Said = { id: string; author: { login: string }; viewerDidAuthor: boolean; body: string; state: string };

interface Pull {
  number: number;
  title: string;
  body: string;
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  isDraft: boolean;
  base: string;
  branch: string;
  /** The owner of the repository that has its branch. */
  owner: string;
  createdAt: string;
  checks: { commit: string; node: object }[];
  reviews: Said[];
  threads: { path: string; line: number; isResolved: boolean; comments: Said[] }[];
}

const USER = 'shop';
const SITE = `https://github.com/${USER}/repo`;

function page<Node>(all: Node[], after: Variables[string] | undefined) {
  const start = Number(after ?? 0);
  const pageInfo = { hasNextPage: start + 100 < all.length, endCursor: String(start + 100) };
  return { pageInfo, nodes: all.slice(start, start + 100) };
}

/**
 * Puts a repository on a mock of GitHub, as `origin`. The real gh reaches its API through a socket in the sandbox, and
 * git reaches a bare repository there through a stand-in for ssh. Call `stop` at the end.
 */
export async function mockGitHub({ home }: Pick<Sandbox, 'home'>, repo: ReturnType<typeof repository>) {
  const bare = (owner = USER) => join(home, 'github', owner, 'repo.git');
  const socket = join(home, 'github.sock');
  const pulls: Pull[] = [];
  const issues = new Map<number, { title: string; body: string }>();
  const logs = new Map<string, string>();
  const requests: string[] = [];
  let limit: { remaining: number; resetsAt: number } | undefined;
  let serial = 100;

  const headOf = ({ owner, branch }: Pull) => repo.gitIn(bare(owner), 'rev-parse', `refs/heads/${branch}`);
  const urlOf = ({ number }: Pull) => `${SITE}/pull/${number}`;
  const sourceOf = ({ owner }: Pull) => ({ nameWithOwner: `${owner}/repo` });
  const latest = () => pulls.at(-1)!;
  const nextNumber = () => 7 + pulls.length + issues.size;

  function open(branch: string, fields: Partial<Pull> = {}) {
    const pull: Pull = {
      ...{ number: nextNumber(), title: 'A change', body: '', state: 'OPEN', isDraft: false, base: 'main', branch },
      ...{ owner: USER, createdAt: new Date().toISOString(), checks: [], reviews: [], threads: [], ...fields },
    };
    pulls.push(pull);
    return pull;
  }

  function report(pull: Pull, asked: Variables) {
    const { number, title, state, isDraft } = pull;
    const head = headOf(pull);
    repo.gitIn(bare(), 'fetch', bare(pull.owner), `+${pull.branch}:refs/pull/${number}/head`);
    const checks = pull.checks.filter(({ commit }) => commit === head).map(({ node }) => node);
    const rollup = checks.length > 0 ? { contexts: page(checks, asked.afterChecks) } : null;
    const threads = pull.threads.map(({ comments, ...thread }) => ({
      ...{ ...thread, originalLine: thread.line, isOutdated: false },
      ...{ opening: { nodes: comments.slice(0, 1) }, comments: { nodes: comments.slice(-50) } },
    }));
    return {
      ...{ number, title, state, isDraft, url: urlOf(pull), mergeable: 'MERGEABLE', headRepository: sourceOf(pull) },
      ...{ baseRefName: pull.base, headRefName: pull.branch, headRefOid: head },
      ...(asked.checks && { commits: { nodes: [{ commit: { statusCheckRollup: rollup } }] } }),
      ...(asked.reviews && { reviews: page(pull.reviews, asked.afterReviews) }),
      ...(asked.threads && { reviewThreads: page(threads, asked.afterThreads) }),
    };
  }

  function answer(operation: string, query: string, variables: Variables) {
    const about = { id: 'R', name: 'repo', url: SITE, owner: { login: USER }, viewerPermission: 'WRITE' };
    const repository = { ...about, defaultBranchRef: { name: 'main' } };
    const pull = pulls.find(({ number }) => number === variables.number);
    if (operation === 'Report' && pull) return { data: { repository: { pullRequest: report(pull, variables) } } };
    if (operation === 'Report')
      return { errors: [{ type: 'NOT_FOUND', message: 'Could not resolve to a PullRequest' }] };
    if (operation === 'Topics') {
      const lists = {
        pullRequests: { nodes: pulls },
        issues: { nodes: [...issues].map(([number, each]) => ({ number, ...each })) },
      };
      return { data: { repository: lists } };
    }
    if (operation === 'Topic') {
      const number = Number(variables.number);
      const issue = issues.has(number) && {
        ...issues.get(number),
        __typename: 'Issue',
        url: `${SITE}/issues/${number}`,
      };
      const found = pull ? { ...pull, __typename: 'PullRequest', url: urlOf(pull) } : issue;
      if (!found)
        return { errors: [{ type: 'NOT_FOUND', message: `Could not resolve to an issue or pull request ${number}` }] };
      return { data: { repository: { issueOrPullRequest: { ...found, number, comments: { nodes: [] } } } } };
    }
    if (operation === 'Find') {
      const found = pulls.filter(({ branch }) => branch === variables.branch).toReversed();
      const nodes = found.map((each) => ({ ...each, url: urlOf(each), headRepository: sourceOf(each) }));
      return { data: { repository: { pullRequests: { nodes } } } };
    }
    if (query.includes('createPullRequest')) {
      const input = variables.input as unknown as Record<'title' | 'body' | 'baseRefName' | 'headRefName', string>;
      const { title, body, baseRefName: base, headRefName } = input;
      const url = urlOf(open(headRefName, { title, body, base, isDraft: 'draft' in input && input.draft === true }));
      return { data: { createPullRequest: { pullRequest: { id: 'P', url } } } };
    }
    if (query.includes('pullRequests(')) return { data: { repository: { pullRequests: { nodes: [] } } } };
    return { data: query.includes('repo_000') ? { viewer: { login: USER }, repo_000: repository } : { repository } };
  }

  async function respond(request: IncomingMessage, response: ServerResponse) {
    const send = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const [, job] = /\/jobs\/(\d+)\/logs$/.exec(request.url ?? '') ?? [];
    const stored = logs.get(/^\/stored\/(\d+)/.exec(request.url ?? '')?.[1] ?? '');
    if (stored) return response.writeHead(200, { 'content-type': 'text/plain' }).end(stored);
    if (job && logs.has(job)) return response.writeHead(302, { location: `/stored/${job}` }).end();
    if (request.method !== 'POST') return send(404, { message: 'Not Found' });
    const { query, variables = {} } = (await json(request)) as { query: string; variables?: Variables };
    const operation = /(?:query|mutation) (\w+)/.exec(query)?.[1] ?? '';
    requests.push(operation);
    response.setHeader('x-ratelimit-remaining', limit?.remaining ?? 4_999);
    response.setHeader('x-ratelimit-reset', Math.ceil((limit?.resetsAt ?? 0) / 1_000));
    const refusal = { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] };
    send(200, limit?.remaining === 0 ? refusal : answer(operation, query, variables));
  }

  const server = createServer((request, response) => void respond(request, response));
  await once(server.listen(socket), 'listening');
  const logIn = (isLoggedIn = true) =>
    writeFiles(home, {
      '.config/gh/hosts.yml': isLoggedIn ? `github.com:\n  user: ${USER}\n  oauth_token: dummy\n` : '',
    });
  writeFiles(home, {
    '.config/gh/config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n`,
    'github/ssh': '#!/bin/sh\ncd "$(dirname "$0")" && exec sh -c "git ${2#git-}"\n',
  });
  chmodSync(join(home, 'github/ssh'), 0o755);
  logIn();
  repo.git('clone', '--bare', '--single-branch', '.', bare());
  repo.git('config', 'core.sshCommand', join(home, 'github/ssh'));
  repo.git('config', 'ssh.variant', 'simple');
  repo.git('remote', 'add', 'origin', `git@github.com:${USER}/repo.git`);
  repo.git('fetch', 'origin');

  /** Reports a job of GitHub Actions on the latest pull request's latest commit. A null conclusion is still running. */
  function check(name: string, conclusion: string | null, log = '') {
    const id = serial++;
    const node = {
      ...{ databaseId: id, name, conclusion, status: conclusion ? 'COMPLETED' : 'IN_PROGRESS' },
      ...{ detailsUrl: `${SITE}/actions/runs/1/job/${id}`, title: null, summary: null },
      checkSuite: { workflowRun: { event: 'pull_request', workflow: { name: 'CI' } } },
    };
    latest().checks.push({ commit: headOf(latest()), node });
    if (log) logs.set(String(id), log.replace(/^/gm, '2026-03-02T09:00:00.0000000Z '));
  }

  return {
    pulls,
    /** The name of each GraphQL operation that was asked for. */
    requests,
    logIn,
    /** Opens a pull request for a pushed branch, as someone would on the website. */
    open,
    /** Gives its number. */
    openIssue(title: string, body: string) {
      const number = nextNumber();
      issues.set(number, { title, body });
      return number;
    },
    /** Opens a pull request with one empty commit, from a branch of the repository or of someone's fork. */
    contribute(owner: string, branch: string) {
      if (owner !== USER) repo.git('clone', '--bare', bare(), bare(owner));
      const commit = repo.gitIn(bare(owner), 'commit-tree', 'main^{tree}', '-p', 'main', '-m', `From ${owner}`);
      repo.gitIn(bare(owner), 'update-ref', `refs/heads/${branch}`, commit);
      return { number: open(branch, { owner }).number, commit };
    },
    check,
    failCheck: (name: string, log: string) => check(name, 'FAILURE', log),
    /** Runs git in the repository on GitHub, or in someone's fork of it. */
    git: (args: string[], owner = USER) => repo.gitIn(bare(owner), ...args),
    /** Reviews the latest pull request. `comments` are by `path:line`. */
    review(login: string, state: string, body: string, comments: Record<string, string> = {}) {
      const said = { author: { login }, viewerDidAuthor: login === USER };
      latest().reviews.push({ ...said, id: `R${serial++}`, body, state });
      for (const [place, text] of Object.entries(comments)) {
        const [path = '', line] = place.split(':');
        const comment = { ...said, id: `C${serial++}`, body: text, state: state === 'PENDING' ? state : 'SUBMITTED' };
        latest().threads.push({ path, line: Number(line), isResolved: false, comments: [comment] });
      }
    },
    /** Squashes the latest pull request into its base, which must not have moved since the branch was updated. */
    merge() {
      const pull = latest();
      const commit = repo.gitIn(bare(), 'commit-tree', `${headOf(pull)}^{tree}`, '-p', pull.base, '-m', pull.title);
      repo.gitIn(bare(), 'update-ref', `refs/heads/${pull.base}`, commit);
      pull.state = 'MERGED';
    },
    /** With no argument, the allowance is whole again. */
    rateLimit: (given?: typeof limit) => void (limit = given),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
