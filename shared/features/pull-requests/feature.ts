import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { NoInput, pathField, SessionSelector, textField } from '../../contract/fields';
import { WorktreeId } from '../../contract/ids';
import { list } from '../../contract/print';
import { oneLine } from '../../lib/text';
import { sessionCommands } from '../sessions/feature';
import { Session } from '../sessions/model';
import { showSession } from '../sessions/print';
import { Turn } from '../turns/model';
import { AS_SHOWN, OneWorktree } from '../worktrees/feature';
import { FeedbackKind, PullRequest, PullRequestDetail, standingOf, Topic } from './model';
import { showPullRequest } from './print';

const CommitId = z.string().regex(/^[0-9a-f]{7,64}$/, 'must be a commit id');

const PullRequestSaved = z.object({ type: z.literal('pull-request.saved'), pullRequest: PullRequest });
const PullRequestRemoved = z.object({ type: z.literal('pull-request.removed'), id: WorktreeId });

export const pullRequestContract = defineContract({
  groups: { pr: 'The pull requests of worktrees, through GitHub’s gh.' },
  commands: {
    'worktree.pr': defineCommand({
      summary: 'Push a worktree’s branch, and open a pull request with gh unless it has one.',
      writes: true,
      input: OneWorktree.extend({
        title: textField('Default: from its commits', 250).optional(),
        body: textField('Default: from its commits', 30_000).optional(),
        draft: z.boolean().optional().describe('Open it as a draft'),
        overwrite: CommitId.optional().describe('Force the push, if the remote branch is still at this commit'),
        ...AS_SHOWN,
      }),
      output: z.object({ url: z.string() }),
      cli: { args: ['worktree'], print: ({ url }) => url },
    }),
    'session.from-github': defineCommand({
      summary: 'Start a session in a new worktree: on a pull request’s branch, or with an issue as its first prompt.',
      writes: true,
      input: sessionCommands['session.new'].input.omit({ worktree: true, checkout: true }).extend({
        reference: z.string().min(1).max(500).describe('The number or address of an issue or a pull request'),
        prompt: textField('Your own words, which follow its text', 10_000).optional(),
        trust: CommitId.optional().describe('The latest commit of a fork’s pull request, whose code may then run'),
      }),
      output: Session,
      cli: { args: ['reference'], print: showSession },
    }),
    'pr.topics': defineCommand({
      summary: 'List the latest open issues and pull requests of a folder’s repository.',
      input: z.strictObject({ cwd: pathField('A folder in the repository') }),
      output: z.array(Topic),
      cli: {
        args: ['cwd'],
        print: list<Topic>(
          ['NUMBER', 'KIND', 'TITLE'],
          ({ number, kind, title }) => [`#${number}`, kind, oneLine(title, 80)],
          'Nothing is open.',
        ),
      },
    }),
    'pr.list': defineCommand({
      summary: 'List the worktrees’ pull requests, as last seen.',
      input: NoInput,
      output: z.array(PullRequest),
      hosts: { listOf: 'pullRequests' },
      cli: {
        print: list<PullRequest>(
          ['NUMBER', 'BRANCH', 'STATE', 'TITLE'],
          (pull) => [`#${pull.number}`, pull.headBranch, standingOf(pull).word, oneLine(pull.title, 60)],
          'No pull requests. Open one with: wheelhouse worktree pr WORKTREE',
        ),
      },
    }),
    'pr.show': defineCommand({
      summary: 'Show a worktree’s pull request with its checks and reviews, as last seen.',
      input: OneWorktree,
      output: PullRequestDetail,
      cli: { args: ['worktree'], print: showPullRequest },
    }),
    'pr.refresh': defineCommand({
      summary: 'Ask GitHub now about a worktree’s pull request. It also finds one that was opened elsewhere.',
      writes: 'idempotent',
      input: OneWorktree,
      output: PullRequestDetail,
      cli: { args: ['worktree'], print: showPullRequest },
    }),
    'pr.send': defineCommand({
      summary: 'Send the logs of the failed checks, or the review comments, to the agent. It is resumed if need be.',
      writes: true,
      input: OneWorktree.extend({
        what: FeedbackKind.describe('What to send'),
        session: SessionSelector.optional().describe('Default: the agent that last changed a file in the worktree'),
      }),
      output: Turn,
      cli: { args: ['worktree', 'what'], print: ({ id }) => `Sent as the turn ${id}.` },
    }),
  },
  events: [PullRequestSaved, PullRequestRemoved],
  errors: {
    NO_REMOTE: 'The repository has no remote. Add one with `git remote add origin URL`.',
    GH_NOT_FOUND: 'GitHub’s `gh` is not installed.',
    GH_FAILED: '`gh` failed, and the message has what it said. Often it needs `gh auth login`.',
    GH_RATE_LIMITED: 'GitHub’s rate limit is reached. The message says when to try again.',
    PUSH_REJECTED: 'The remote branch has commits that yours lacks. Pull them, or overwrite them.',
    NO_PULL_REQUEST: 'No pull request is known for the worktree.',
    NOTHING_TO_SEND: 'The pull request has no failed check, or no open review comment.',
    UNTRUSTED_FORK: 'The pull request comes from a fork. Read it, then pass `--trust`.',
  },
  collections: {
    pullRequests: defineCollection(PullRequest, (on) => [
      on(PullRequestSaved, (all, { pullRequest }) => withItem(all, pullRequest)),
      on(PullRequestRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});
