import * as z from 'zod';
import type { Topic } from '../../../shared/features/pull-requests/model';
import { QUOTE_WARNING, quoted } from '../../../shared/lib/quote';
import { paragraphs } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Gh } from './gh';
import { parseAddress, type Repository } from './repository';

const MAX_BODY = 12_000;
const MAX_COMMENTS = 8_000;

const RECENT = 'states: OPEN, first: 50, orderBy: { field: UPDATED_AT, direction: DESC }';
const LIST_QUERY = `query Topics($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    pullRequests(${RECENT}) { nodes { number title } }
    issues(${RECENT}) { nodes { number title } }
  }
}`;
const TEXT = 'number url title body comments(last: 30) { nodes { author { login } body } }';
const QUERY = `query Topic($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issueOrPullRequest(number: $number) { __typename ... on Issue { ${TEXT} } ... on PullRequest { ${TEXT} } }
  }
}`;

const Heading = z.object({ number: z.number(), title: z.string() });
const Headings = z.object({ nodes: z.array(Heading) });
const Lists = z.object({ repository: z.object({ pullRequests: Headings, issues: Headings }) });
const Said = z.object({ author: z.object({ login: z.string() }).nullable(), body: z.string() });
const TopicText = Heading.extend({
  __typename: z.enum(['Issue', 'PullRequest']),
  url: z.string(),
  body: z.string(),
  comments: z.object({ nodes: z.array(Said) }),
});
export type TopicText = z.infer<typeof TopicText>;
const Answer = z.object({ repository: z.object({ issueOrPullRequest: TopicText }) });

export async function listTopics(gh: Gh, { host, ...repository }: Repository): Promise<Topic[]> {
  const { issues, pullRequests } = (await gh.graphql(host, LIST_QUERY, repository, Lists)).repository;
  return [
    ...issues.nodes.map((each): Topic => ({ ...each, kind: 'issue' })),
    ...pullRequests.nodes.map((each): Topic => ({ ...each, kind: 'pull-request' })),
  ];
}

function numberIn(reference: string, { host, owner, name }: Repository): number {
  const plain = /^#?(\d{1,9})$/.exec(reference)?.[1];
  if (plain) return Number(plain);
  const given = parseAddress(reference);
  const own = `${host}/${owner}/${name}`;
  if (given.number && `${given.host}/${given.owner}/${given.name}`.toLowerCase() === own.toLowerCase())
    return given.number;
  throw new CockpitError(
    'INVALID_INPUT',
    `That is not an issue or a pull request of ${own}, this folder’s repository.`,
  );
}

/** `reference` is a number or an address. Issues and pull requests share their numbers. */
export async function fetchTopic(gh: Gh, repository: Repository, reference: string): Promise<TopicText> {
  const { host, ...which } = repository;
  const variables = { ...which, number: numberIn(reference, repository) };
  return (await gh.graphql(host, QUERY, variables, Answer)).repository.issueOrPullRequest;
}

/** An issue is itself something to do. A pull request is only the background to the operator's own words. */
export function promptFor(
  { __typename, number, url, title, body, comments }: TopicText,
  own?: string,
): string | undefined {
  const isIssue = __typename === 'Issue';
  if (!isIssue && !own) return undefined;
  const said = comments.nodes.map(({ author, body }) => `${author?.login ?? 'ghost'}: ${body}`).join('\n\n');
  return paragraphs(
    isIssue
      ? `This is about issue #${number}, ${url}`
      : `This folder has the branch of pull request #${number}, ${url}`,
    QUOTE_WARNING,
    quoted(paragraphs(title, body), MAX_BODY),
    said && `Its latest comments:\n${quoted(said, MAX_COMMENTS, 'end')}`,
    own ?? 'Work out what change to the code it calls for, and make that change.',
  );
}
