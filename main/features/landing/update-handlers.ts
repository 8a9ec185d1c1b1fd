import type { TurnId, WorktreeId } from '../../../shared/contract/ids';
import type { landingCommands } from '../../../shared/features/landing/feature';
import { isReachable } from '../../../shared/features/sessions/model';
import type { GitOperation, Worktree } from '../../../shared/features/worktrees/model';
import { listed, revealControls } from '../../../shared/lib/text';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import { CockpitError } from '../../../shared/protocol/errors';
import { adapterOf } from '../../agents/registry';
import type { Resumer } from '../../core/conversations/resumer';
import { isResumable, type SessionRow } from '../../core/sessions/session-row';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Turns } from '../../core/turns/turns';
import { baseTips } from '../../core/worktrees/base';
import { abortUpdate, continueUpdate, requireUnfinished, updateFromBase } from '../../core/worktrees/update';
import { toWorktree, type WorktreeRow } from '../../core/worktrees/worktree-store';
import type { Worktrees } from '../../core/worktrees/worktrees';
import type { HandlersFor } from '../../foundation/api/handlers';
import { fetchBranch } from '../../foundation/git/branches';
import type { Git } from '../../foundation/git/git';
import { advising, type AsOurs } from '../../foundation/git/merge';
import { unfinishedIn, unmergedIn } from '../../foundation/git/unfinished';

const NAMED_FILES = 50;

type UpdateCommands = Pick<typeof landingCommands, `worktree.${'update' | 'resolve' | 'continue' | 'abort'}`>;

interface Context {
  asOurs: AsOurs;
  worktrees: Worktrees;
  sessionStore: SessionStore;
  turns: Turns;
  resumer: Resumer;
}

function stoppedAt({ branch }: WorktreeRow, conflicts: string[]): CockpitError {
  const ways = ['resolve', 'continue', 'abort'].map((verb) => `  wheelhouse worktree ${verb} ${branch}`).join('\n');
  const advice = `Resolve them, then continue. To have its agent resolve them, to continue, or to abort:\n${ways}`;
  return new CockpitError('MERGE_CONFLICT', `These files conflict: ${listed(conflicts)}. ${advice}`, { conflicts });
}

function requestToResolve({ baseBranch }: WorktreeRow, operation: GitOperation, conflicts: string[]): string {
  const finish =
    operation === 'merge'
      ? '"git commit --no-edit"'
      : `"git -c core.editor=true ${operation} --continue", until the ${operation} is finished`;
  const files = conflicts.slice(0, NAMED_FILES).map((path) => `- ${JSON.stringify(path)}`);
  return revealControls(
    [
      // The first line names the turn.
      `Resolve the conflicts${baseBranch ? ` with ${baseBranch}` : ''}.`,
      `A git ${operation} is in progress in your worktree. It stopped at these:`,
      [...files, ...(conflicts.length === files.length && files.length > 0 ? [] : ['See "git status".'])].join('\n'),
      `Resolve them so that the intent of both sides is kept, and check that the result works. Then "git add" the files and run ${finish}. Do not abort it, and do not push.`,
    ].join('\n\n'),
  );
}

export function updateHandlers({
  worktrees,
  sessionStore,
  turns,
  resumer,
  asOurs,
}: Context): HandlersFor<UpdateCommands> {
  const { store } = worktrees;
  /** The turn that was last asked to resolve each worktree's conflicts. */
  const asked = new Map<WorktreeId, TurnId>();

  /** Whatever comes of `work`, the worktree's status is current when this settles. */
  const write = <Result>(row: WorktreeRow, work: () => Promise<Result>): Promise<Result> =>
    worktrees
      .oneAtATime(row, async () => asOurs(await worktrees.open(row), work))
      .finally(() => worktrees.refresh(row.id));
  const current = ({ id }: WorktreeRow): Worktree => toWorktree(store.select(id));

  async function update(
    { id }: WorktreeRow,
    { rebase, offline }: Omit<ParsedInputOf<'worktree.update'>, 'worktree'>,
  ): ReturnType<typeof updateFromBase> {
    const open = (): Promise<Git> => worktrees.openOnBranch(store.select(id));
    const git = await open();
    const { upstream } = await baseTips(git, store.select(id));
    // Before its turn in the queue, since a remote may be slow.
    if (upstream && !offline)
      await fetchBranch(git, upstream).catch(advising({ FETCH_FAILED: '\nTo update without it, add: --offline' }));
    return write(store.select(id), async () =>
      updateFromBase(await open(), store.select(id), rebase ? 'rebase' : 'merge'),
    );
  }

  function agentIn({ id, cwd }: WorktreeRow, selector: string | undefined): SessionRow {
    const wanted = selector && sessionStore.select(selector).id;
    const [agent] = sessionStore
      .inWorktree(id)
      .filter((row) => adapterOf(row.launch).conversations && (isReachable(row) || isResumable(row)))
      .filter((row) => (wanted ? row.id === wanted : row.archivedAt === null))
      .sort((a, b) => Number(isReachable(b)) - Number(isReachable(a)) || b.lastActivityAt - a.lastActivityAt);
    if (agent) return agent;
    const problem = wanted ? 'That session is not an agent in this worktree.' : 'No agent works in this worktree.';
    throw new CockpitError('NO_AGENT', `${problem} Start one in ${cwd} first.`);
  }

  return {
    'worktree.update': async ({ worktree, ...how }) => {
      const row = store.select(worktree);
      const { commits, conflicts } = await update(row, how);
      if (conflicts.length > 0) throw stoppedAt(row, conflicts);
      return { ...current(row), commits };
    },
    'worktree.resolve': async ({ worktree, session, ...how }) => {
      const row = store.select(worktree);
      const agent = agentIn(row, session);
      const git = await worktrees.open(row);
      if (!(await unfinishedIn(git))) await update(row, how);
      const operation = await unfinishedIn(git);
      if (!operation) return { sessionId: agent.id, turnId: null };
      if (!isReachable(agent)) await resumer.resume(agent.id);
      const { id } = await turns.send(
        sessionStore.select(agent.id),
        requestToResolve(row, operation, await unmergedIn(git)),
      );
      asked.set(row.id, id);
      return { sessionId: agent.id, turnId: id };
    },
    'worktree.continue': async ({ worktree }) => {
      const row = store.select(worktree);
      const conflicts = await write(row, async () => continueUpdate(await worktrees.open(row)));
      if (conflicts.length > 0) throw stoppedAt(row, conflicts);
      return current(row);
    },
    'worktree.abort': async ({ worktree }) => {
      const row = store.select(worktree);
      await write(row, async () => {
        const git = await worktrees.open(row);
        const operation = await requireUnfinished(git);
        const turn = asked.get(row.id);
        asked.delete(row.id);
        // Most often that turn has ended, which is a refusal.
        if (turn) await turns.cancel(turn).catch(() => undefined);
        await abortUpdate(git, operation);
      });
      return current(row);
    },
  };
}
