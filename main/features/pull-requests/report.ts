import * as z from 'zod';
import type { Check, Comment, Report, Review, Thread } from '../../../shared/features/pull-requests/model';
import type { Gh } from './gh';
import { parseAddress } from './repository';

const MAX_PAGES = 10;
const MAX_TEXT_LENGTH = 8_000;

const PAGE = 'pageInfo { hasNextPage endCursor }';
const COMMENT = 'id author { login } viewerDidAuthor body state';

// Each list has a cursor of its own, and is left out once it has been read to its end.
const QUERY = `query Report($owner: String!, $name: String!, $number: Int!, $checks: Boolean!, $afterChecks: String,
    $reviews: Boolean!, $afterReviews: String, $threads: Boolean!, $afterThreads: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    number url title state isDraft mergeable baseRefName headRefName headRefOid headRepository { nameWithOwner }
    commits(last: 1) @include(if: $checks) { nodes { commit { statusCheckRollup {
      contexts(first: 100, after: $afterChecks) { ${PAGE} nodes {
        ... on CheckRun { databaseId name status conclusion detailsUrl title summary
          checkSuite { workflowRun { event workflow { name } } } }
        ... on StatusContext { context state targetUrl description createdAt }
      } }
    } } } }
    reviews(first: 100, after: $afterReviews) @include(if: $reviews) { ${PAGE} nodes { ${COMMENT} } }
    reviewThreads(first: 100, after: $afterThreads) @include(if: $threads) { ${PAGE} nodes {
      path line originalLine isResolved isOutdated
      opening: comments(first: 1) { nodes { ${COMMENT} } }
      comments(last: 50) { nodes { ${COMMENT} } }
    } }
  } }
}`;

const text = z
  .string()
  .nullable()
  .transform((given) => given?.slice(0, MAX_TEXT_LENGTH) ?? '');
// Whoever reports a check chooses its address, and the window makes a link of it.
const link = z
  .url({ protocol: /^https?$/ })
  .nullable()
  .catch(null);
const PageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
const nodes = <Node>(node: z.ZodType<Node>): z.ZodType<Node[]> =>
  z.array(node.nullable()).transform((all) => all.filter((each) => each !== null));

const CheckRun = z.object({
  ...{ databaseId: z.number(), name: text, status: z.string(), conclusion: z.string().nullable() },
  ...{ detailsUrl: link, title: text, summary: text },
  checkSuite: z.object({ workflowRun: z.object({ event: text, workflow: z.object({ name: text }) }).nullable() }),
});
const Status = z.object({ context: text, state: z.string(), targetUrl: link, description: text, createdAt: text });
const Context = z.union([CheckRun, Status]);
const Said = z.object({
  id: z.string(),
  author: z.object({ login: z.string() }).nullable(),
  viewerDidAuthor: z.boolean(),
  body: text,
  state: z.string(),
});
const ReviewThread = z.object({
  ...{ path: z.string(), line: z.number().nullable(), originalLine: z.number().nullable() },
  ...{ isResolved: z.boolean(), isOutdated: z.boolean() },
  opening: z.object({ nodes: nodes(Said) }),
  comments: z.object({ nodes: nodes(Said) }),
});
const Rollup = z.object({ contexts: z.object({ pageInfo: PageInfo, nodes: nodes(Context) }) });
const Page = z.object({
  ...{ number: z.number(), url: z.url({ protocol: /^https?$/ }), title: text, isDraft: z.boolean() },
  ...{ state: z.enum(['OPEN', 'CLOSED', 'MERGED']), mergeable: z.string() },
  ...{ baseRefName: z.string(), headRefName: z.string(), headRefOid: z.string().regex(/^[0-9a-f]+$/) },
  headRepository: z.object({ nameWithOwner: z.string() }).nullable(),
  commits: z
    .object({ nodes: nodes(z.object({ commit: z.object({ statusCheckRollup: Rollup.nullable() }) })) })
    .optional(),
  reviews: z.object({ pageInfo: PageInfo, nodes: nodes(Said) }).optional(),
  reviewThreads: z.object({ pageInfo: PageInfo, nodes: nodes(ReviewThread) }).optional(),
});
type Page = z.infer<typeof Page>;
const Answer = z.object({ repository: z.object({ pullRequest: Page }) });

const CHECK_STATES: Record<string, Check['state']> = {
  ...{ SUCCESS: 'passed', NEUTRAL: 'skipped', SKIPPED: 'skipped', STALE: 'cancelled', CANCELLED: 'cancelled' },
  ...{ FAILURE: 'failed', ERROR: 'failed', TIMED_OUT: 'failed', STARTUP_FAILURE: 'failed', ACTION_REQUIRED: 'failed' },
};
const VERDICTS: Record<string, Review['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
  DISMISSED: 'dismissed',
};

function toCheck(context: z.infer<typeof Context>): Check {
  if ('context' in context) {
    const { context: name, state, targetUrl: url, description: summary, createdAt } = context;
    return { key: `${name} ${createdAt}`, name, state: CHECK_STATES[state] ?? 'pending', url, summary, job: null };
  }
  const { databaseId, name, status, conclusion, detailsUrl, title, summary } = context;
  const { workflowRun } = context.checkSuite;
  return {
    key: String(databaseId),
    name: workflowRun ? `${workflowRun.workflow.name} / ${name}` : name,
    state: (status === 'COMPLETED' && CHECK_STATES[conclusion ?? '']) || 'pending',
    url: detailsUrl,
    summary: [title, summary].filter(Boolean).join('\n'),
    job: workflowRun && databaseId,
  };
}

/** GitHub also lists the earlier runs of a check that was run again. */
function latestRuns(contexts: z.infer<typeof Context>[]): Check[] {
  const runs = contexts.flatMap((each) => ('databaseId' in each ? each : []));
  const latest = new Map(
    runs
      .sort((a, b) => a.databaseId - b.databaseId)
      .map((run) => [JSON.stringify([run.name, run.checkSuite.workflowRun]), run]),
  );
  return [...latest.values(), ...contexts.filter((each) => 'context' in each)].map(toCheck);
}

/** A pending comment is a draft that only its author sees. */
const isSubmitted = ({ state }: z.infer<typeof Said>): boolean => state !== 'PENDING';

function toComment({ id, author, viewerDidAuthor, body }: z.infer<typeof Said>): Comment {
  return { key: id, author: author?.login ?? 'ghost', isOwn: viewerDidAuthor, text: body };
}

function toThread({ path, line, originalLine, opening, comments, ...is }: z.infer<typeof ReviewThread>): Thread {
  const said = new Map([...opening.nodes, ...comments.nodes].filter(isSubmitted).map((each) => [each.id, each]));
  const state = { resolved: is.isResolved, outdated: is.isOutdated };
  return { path, line: line ?? originalLine, ...state, comments: [...said.values()].map(toComment) };
}

const contextsOf = (page: Page): z.infer<typeof Rollup>['contexts'] | undefined =>
  page.commits?.nodes[0]?.commit.statusCheckRollup?.contexts;

/** Asks GitHub about the pull request at `url`. That takes one request, unless a list has over 100 entries. */
export async function fetchReport(gh: Gh, url: string): Promise<Report> {
  const { host, ...which } = parseAddress(url);
  const pages: Page[] = [];
  async function read(...lists: (z.infer<typeof PageInfo> | undefined)[]): Promise<Page> {
    const [checks = false, reviews = false, threads = false] = lists.map((list) => list?.hasNextPage);
    const [afterChecks = null, afterReviews = null, afterThreads = null] = lists.map((list) => list?.endCursor);
    const variables = { ...which, checks, reviews, threads, afterChecks, afterReviews, afterThreads };
    const page = (await gh.graphql(host, QUERY, variables, Answer)).repository.pullRequest;
    pages.push(page);
    const next = [contextsOf(page), page.reviews, page.reviewThreads].map((list) => list?.pageInfo);
    if (pages.length < MAX_PAGES && next.some((list) => list?.hasNextPage)) await read(...next);
    return page;
  }
  const start = { hasNextPage: true, endCursor: null };
  const pull = await read(start, start, start);
  const { number, title, state, isDraft } = pull;
  return {
    ...{ number, url: pull.url, title, baseBranch: pull.baseRefName, headBranch: pull.headRefName },
    state: state === 'MERGED' ? 'merged' : state === 'CLOSED' ? 'closed' : isDraft ? 'draft' : 'open',
    headRepository: pull.headRepository?.nameWithOwner ?? null,
    head: pull.headRefOid,
    conflicts: pull.mergeable === 'CONFLICTING',
    checks: latestRuns(pages.flatMap((page) => contextsOf(page)?.nodes ?? [])),
    reviews: pages
      .flatMap((page) => page.reviews?.nodes.filter(isSubmitted) ?? [])
      .map((review) => ({ ...toComment(review), verdict: VERDICTS[review.state] ?? 'commented' })),
    threads: pages
      .flatMap((page) => page.reviewThreads?.nodes.map(toThread) ?? [])
      .filter(({ comments }) => comments.length > 0),
  };
}
