import { ASK_MODE } from '../../../../shared/features/agents/model';
import { isReachable } from '../../../../shared/features/sessions/model';
import { refOf, type TaskRecord } from '../../../../shared/features/tasks/model';
import type { Workspace } from '../../../../shared/features/workspaces/model';
import { CockpitError } from '../../../../shared/protocol/errors';
import type { Limits } from '../../../agents/limits';
import { MCP_SERVER_NAME } from '../../../agents/mcp-server';
import { chooseAgent, type AgentChoice } from '../../../agents/registry';
import type { WorktreeRow } from '../../../core/worktrees/worktree-store';
import { combine } from '../../../foundation/git/merge';
import { including, type Change } from '../change';
import type { TaskContext } from '../context';
import { assign, authorsOf, requestReview, type Member } from '../control';
import { asMember } from '../select';

const REVIEW_COMMANDS = ['task_list', 'task_show', 'task_changes', 'task_comment', 'task_review'];
const READ_ONLY: Limits = {
  tools: ['Read', 'Grep', 'Glob', ...REVIEW_COMMANDS.map((name) => `mcp__${MCP_SERVER_NAME}__${name}`)],
  maxTurns: null,
};

export function requireGranted({ profiles, path }: Workspace, name?: string): void {
  if (name === undefined ? profiles.length > 0 : profiles.includes(name)) return;
  const problem =
    profiles.length > 0
      ? `"${name}" is not among the workspace’s launch profiles: ${profiles.join(', ')}.`
      : 'The workspace has no launch profiles.';
  throw new CockpitError(
    'PROFILE_NOT_GRANTED',
    `${problem} The operator grants them with: wheelhouse workspace configure ${path} --profile NAME`,
  );
}

/** Starts the sessions of a goal's steps. Each is recorded in one transaction with its attempt or review and its brief. */
export class StepLauncher {
  constructor(private readonly context: TaskContext) {}

  async startWorker(goal: TaskRecord, task: TaskRecord, commits: string[]): Promise<void> {
    const { store, worktrees } = this.context;
    const choice = await this.#granted(task, task.step?.worker);
    const worktree =
      task.kind === 'read-only' && commits.length === 0 ? null : await this.#worktreeFor(goal, task, commits);
    const toMerge: string[] = [];
    for (const commit of commits) {
      if (worktree && task.kind !== 'read-only' && !(await worktrees.git(worktree.path).contains('HEAD', commit)))
        toMerge.push(commit);
    }
    await this.#launch(task, choice, worktree, 'worker', (now, member) => {
      const change = assign(now, store.relativesOf(now), member, toMerge);
      return including(change, { step: now.step && { ...now.step, builtOn: commits } });
    });
  }

  /** The reviewer of the last round knows what it asked for, so it is kept. */
  async startReview(task: TaskRecord): Promise<void> {
    const { store, sessionStore, worktrees } = this.context;
    const ask = (now: TaskRecord, member: Member): Change => requestReview(now, store.relativesOf(now), member);
    const known = sessionStore.find(task.step?.reviewerId ?? '');
    if (known && isReachable(known) && !authorsOf(task, store.relativesOf(task)).includes(known.id))
      return void store.apply(task, ask(task, asMember(known)));
    const worktree =
      worktrees.store.find(
        task.result?.worktreeId ?? sessionStore.find(task.attempt?.sessionId ?? '')?.worktree?.id ?? '',
      ) ?? null;
    await this.#launch(task, await this.#granted(task, task.step?.reviewer), worktree, 'reviewer', ask);
  }

  #granted({ workspaceId }: TaskRecord, name = ''): Promise<AgentChoice> {
    requireGranted(this.context.workspaces.get(workspaceId ?? ''), name);
    return chooseAgent(this.context.agents, name);
  }

  /** An earlier attempt may still be at work in its own, so only one that nobody has entered is used again. */
  async #worktreeFor({ goal }: TaskRecord, task: TaskRecord, commits: string[]): Promise<WorktreeRow> {
    const { worktrees, sessionStore } = this.context;
    const unused = worktrees.store
      .list()
      .find(
        ({ id, taskId, state, problem }) =>
          taskId === task.id && state === 'ready' && !problem && sessionStore.inWorktree(id).length === 0,
      );
    if (unused) return unused;
    const base = goal?.base ?? undefined;
    let startAt = base?.commit ?? 'HEAD';
    for (const commit of commits) {
      const merged = await combine(worktrees.git(task.cwd), startAt, commit, `Merge the steps before "${task.title}"`);
      if ('commit' in merged) startAt = merged.commit;
    }
    const workspace = this.context.workspaces.containing(task.cwd);
    return worktrees.create({ cwd: task.cwd, workspace, title: task.title, base, startAt, taskId: task.id });
  }

  async #launch(
    task: TaskRecord,
    choice: AgentChoice,
    worktree: WorktreeRow | null,
    role: string,
    change: (now: TaskRecord, member: Member) => Change,
  ): Promise<void> {
    const { launcher, store, rules } = this.context;
    const title = `${role === 'worker' ? '' : 'Review '}${refOf(task)} ${task.title}`;
    const cwd = worktree?.cwd ?? task.cwd;
    const limits =
      role === 'reviewer' && !(await launcher.refusalOfLimits(choice, cwd, READ_ONLY)) ? READ_ONLY : undefined;
    // A reviewer that cannot be held to reading has to ask the operator for all that it does.
    const mustAsk = role === 'reviewer' && !limits;
    const mode = mustAsk || task.kind === 'read-only' ? ASK_MODE : undefined;
    await launcher.start(choice, { cwd, mode, limits, title, role }, (row) => {
      if (mustAsk) rules.limit(row.id, []);
      const now = store.select(task.id);
      if (now.revision !== task.revision || store.isPaused(now))
        throw new CockpitError('TASK_CHANGED', 'The step changed while its session was starting. Look at it again.');
      store.apply(now, change(now, asMember(row)));
    });
  }
}
