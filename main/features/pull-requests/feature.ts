import type { SessionId, WorktreeId } from '../../../shared/contract/ids';
import { pullRequestContract } from '../../../shared/features/pull-requests/feature';
import { isOpen } from '../../../shared/features/pull-requests/model';
import { isReachable } from '../../../shared/features/sessions/model';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { adapterOf } from '../../agents/registry';
import { agentFeature } from '../../core/agents/feature';
import { conversationFeature } from '../../core/conversations/feature';
import { defineFeature } from '../../core/feature';
import { inboxFeature } from '../../core/inbox/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { toSession } from '../../core/sessions/session-row';
import { turnFeature } from '../../core/turns/feature';
import { workspaceFeature } from '../../core/workspaces/feature';
import { committedWork } from '../../core/worktrees/committed-work';
import { worktreeFeature } from '../../core/worktrees/feature';
import type { WorktreeRow } from '../../core/worktrees/worktree-store';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { requireSource } from '../../foundation/git/checkout';
import { checkpointFeature } from '../checkpoints/feature';
import { Gh } from './gh';
import { checksMessage, reviewMessage } from './messages';
import { Poller } from './poller';
import { PullRequests } from './pull-requests';
import { push, targetOf } from './push';
import { baseRepository, requireRemotes } from './repository';
import { startFromGitHub } from './start';
import { MIGRATIONS, PullRequestStore, toDetail, toPullRequest, type PullRequestRow } from './store';
import { listTopics } from './topics';

type Wording = Pick<ParsedInputOf<'worktree.pr'>, 'title' | 'body' | 'draft'>;

/** Puts what had or had not happened by then in front of a failure. */
const saying =
  (lead: string) =>
  (error: unknown): never => {
    const { code, message, details } = toFailure(error);
    throw error instanceof CockpitError ? new CockpitError(code, `${lead} ${message}`, details) : error;
  };

export const pullRequestFeature = defineFeature({
  name: 'pull-requests',
  contract: pullRequestContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, environment, use }) {
    const { worktrees } = use(worktreeFeature);
    const { agents } = use(agentFeature);
    const { workspaces } = use(workspaceFeature);
    const { sessionStore: sessions, launcher } = use(sessionFeature);
    const { resumer } = use(conversationFeature);
    const { turns, turnStore } = use(turnFeature);
    const { wroteAt } = use(checkpointFeature);
    const store = new PullRequestStore(db, events);
    const gh = new Gh(environment, clock);

    /** An agent that has only read the code, as to review it, comes after one that changed it. */
    function authorIn(id: WorktreeId): SessionId | null {
      const inIt = sessions.inWorktree(id).filter(({ launch }) => adapterOf(launch).conversations);
      const workedAt = (session: SessionId): number => turnStore.latest(session)?.sentAt ?? 0;
      return (
        inIt
          .sort((a, b) => wroteAt(a.id) - wroteAt(b.id) || workedAt(a.id) - workedAt(b.id) || a.number - b.number)
          .at(-1)?.id ?? null
      );
    }

    function required({ id, branch }: WorktreeRow): PullRequestRow {
      const row = store.find(id);
      if (row) return row;
      const advice = `Open one with: wheelhouse worktree pr ${branch}`;
      throw new CockpitError('NO_PULL_REQUEST', `No pull request is known for ${branch}. ${advice}`);
    }

    async function create(cwd: string, base: string, { title, body, draft }: Wording): Promise<string> {
      const flags = [title && `--title=${title}`, body && `--body=${body}`, draft && '--draft'];
      const output = await gh.run(
        ['pr', 'create', `--base=${base}`, '--fill', ...flags.flatMap((each) => each || [])],
        cwd,
      );
      return output.trim().split('\n').at(-1) ?? '';
    }

    const context = { store, gh, worktrees, events, clock, authorIn };
    const pulls = new PullRequests(context);
    const poller = new Poller(pulls, context);

    worktrees.store.changes.on('saved', ({ id, state, workspaceId }) =>
      state === 'removed' ? store.delete(id) : store.update(id, { workspaceId }),
    );
    turnStore.changes.on('changed', (before, { sessionId, endedAt }) => {
      const worktree = before.endedAt === null && endedAt !== null && sessions.find(sessionId)?.worktree;
      if (worktree) poller.expectChange(worktree.id);
    });
    events.subscribe(({ event }) => {
      if (event.type !== 'session.removed') return;
      for (const { id, sessionId } of store.list())
        if (sessionId === event.id) store.update(id, { sessionId: authorIn(id) });
    });
    use(inboxFeature).dismissals.on('dismissed', (item) => {
      for (const { id, alerts } of store.list())
        for (const alert of alerts) if (alert.id === item.id) store.settle(id, alert.kind);
    });

    return {
      services: [pulls, poller],
      snapshot: () => ({ pullRequests: store.list().map(toPullRequest) }),
      handlers: {
        'worktree.pr': async ({ worktree, fingerprint, overwrite, ...wording }) => {
          const row = await worktrees.check(worktrees.store.select(worktree));
          const { id, branch } = row;
          const { git, head, baseBranch } = await committedWork(worktrees, row, fingerprint);
          const remotes = await requireRemotes(git);
          const report = (await pulls.look(id, 'asked').catch(saying('Nothing was pushed.')))?.report;
          const open = report && isOpen(report) ? report : undefined;
          const target = await targetOf(git, remotes, { branch, baseBranch }, open);
          await push(git, target, branch, head, overwrite);
          const url =
            open?.url ??
            (await create(git.cwd, baseBranch, wording).catch(
              saying(`${branch} was pushed to ${target.remote}, but no pull request was opened.`),
            ));
          worktrees.store.update(id, { pullRequest: url });
          poller.expectChange(id);
          // The push stands whether or not this look succeeds.
          await pulls.look(id, 'asked').catch(() => undefined);
          return { url };
        },
        'session.from-github': async (input) => {
          const { session, report } = await startFromGitHub({ gh, agents, launcher, workspaces, worktrees }, input);
          if (report && session.worktree) {
            pulls.record(session.worktree.id, report);
            poller.expectChange(session.worktree.id);
          }
          return toSession(session);
        },
        'pr.topics': async ({ cwd }) => {
          const git = worktrees.git(await canonicalFolder(cwd));
          await requireSource(git);
          await requireRemotes(git);
          return listTopics(gh, await baseRepository(gh, git));
        },
        'pr.list': () => store.list().map(toPullRequest),
        'pr.show': ({ worktree }) => toDetail(required(worktrees.store.select(worktree))),
        'pr.refresh': async ({ worktree }) => {
          const row = worktrees.store.select(worktree);
          await pulls.look(row.id, 'asked');
          poller.expectChange(row.id);
          return toDetail(required(row));
        },
        'pr.send': async ({ worktree, what, session }) => {
          const { id, report, sent, sessionId } = required(worktrees.store.select(worktree));
          const to = session ?? sessionId ?? authorIn(id);
          if (to === null)
            throw new CockpitError('SESSION_NOT_FOUND', 'No agent has worked in that worktree. Start one there first.');
          const recipient = sessions.select(to).id;
          const { text, keys } = what === 'checks' ? await checksMessage(gh, report) : reviewMessage(report, sent);
          if (!isReachable(sessions.select(recipient))) await resumer.resume(recipient);
          const turn = await turns.send(sessions.select(recipient), text);
          store.settle(id, what, keys);
          return turnStore.toTurn(turn);
        },
      },
    };
  },
});
