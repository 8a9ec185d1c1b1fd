import { randomUUID } from 'node:crypto';
import { ASK_MODE } from '../../../../shared/features/agents/model';
import type { NewStep, taskCommands } from '../../../../shared/features/tasks/commands';
import { MAX_DEPENDENCIES, refOf, type TaskBase, type TaskRecord } from '../../../../shared/features/tasks/model';
import { isInReview } from '../../../../shared/features/tasks/state';
import { hostOf } from '../../../../shared/lib/host-ids';
import { plural } from '../../../../shared/lib/text';
import { CockpitError } from '../../../../shared/protocol/errors';
import { chooseAgent } from '../../../agents/registry';
import type { HandlersFor } from '../../../foundation/api/handlers';
import { canonicalFolder } from '../../../foundation/files/canonical-folder';
import { requireCommit } from '../../../foundation/git/checkout';
import type { TaskContext } from '../context';
import { isRemote } from '../remote-members';
import { requireOpen, voiding } from '../change';
import { assign, dropReview, retryStep, type Member } from '../control';
import { checkLinks } from '../graph';
import { asMember, byCaller, selectMember, steered } from '../select';
import { toTask } from '../task-store';
import { requireGranted } from './step-launcher';

type GoalCommands = Pick<typeof taskCommands, 'goal.create' | 'task.split' | 'task.retry'>;

export function goalHandlers(context: TaskContext): HandlersFor<GoalCommands> {
  const { store, workspaces, worktrees, launcher, agents, sessionStore } = context;

  function addSteps(goal: TaskRecord, steps: NewStep[]): void {
    const earlier = store.list({ parentId: goal.id }).filter(({ kind }) => kind !== 'integration');
    if (earlier.length + steps.length === 0) throw new CockpitError('INVALID_INPUT', 'Give at least one step.');
    if (earlier.length + steps.length > MAX_DEPENDENCIES)
      throw new CockpitError('TOO_LARGE', `A goal has ${MAX_DEPENDENCIES} steps at most.`);
    const ids = new Map(steps.map(({ key }) => [key, randomUUID()]));
    if (ids.size < steps.length) throw new CockpitError('INVALID_INPUT', 'Two steps have the same key.');
    function idOf(name: string): string {
      const id = ids.get(name) ?? earlier.find((step) => [step.id, refOf(step)].includes(name))?.id;
      if (id) return id;
      throw new CockpitError(
        'TASK_NOT_FOUND',
        `"${name}" is neither a key here nor an earlier step of ${refOf(goal)}.`,
      );
    }
    const { id: parentId, workspaceId, cwd, coordinatorId } = goal;
    const added = steps.map(({ key, dependsOn, worker, reviewer, ...fields }) => {
      for (const name of [worker, reviewer]) requireGranted(workspaces.get(workspaceId ?? ''), name);
      const step = { worker, reviewer, builtOn: [], reviewerId: null };
      return store.insert({
        id: ids.get(key),
        parentId,
        workspaceId,
        cwd,
        coordinatorId,
        dependencies: [...new Set(dependsOn.map(idOf))],
        step,
        ...fields,
      });
    });
    for (const step of added) checkLinks(store, step);
  }

  async function baseOf({ cwd }: TaskRecord): Promise<TaskBase> {
    const git = worktrees.git(cwd);
    const { head } = await requireCommit(git);
    return { branch: await git.branch(), commit: head };
  }

  return {
    'goal.create': async ({ cwd: folder, coordinator, agent, parallel, ...fields }) => {
      if ((coordinator === undefined) === (agent === undefined))
        throw new CockpitError('INVALID_INPUT', 'Name either a coordinator session, or an agent to start as one.');
      const cwd = workspaces.originOf(await canonicalFolder(folder));
      const workspace = workspaces.containing(cwd);
      if (!workspace)
        throw new CockpitError(
          'WORKSPACE_NOT_FOUND',
          `A goal needs a workspace with launch profiles. Add it with: wheelhouse workspace add ${cwd}`,
        );
      requireGranted(workspace);
      const id = randomUUID();
      const record = (member: Member): void =>
        store.atOnce(() => {
          const goal = store.insert({
            id,
            kind: 'goal',
            workspaceId: workspace.id,
            cwd,
            goal: { parallel, split: false, base: null },
            ...fields,
          });
          store.apply(goal, assign(goal, store.relativesOf(goal), member));
        });
      if (coordinator !== undefined) record(selectMember(sessionStore, workspace.id, coordinator));
      else {
        // It works in the user's own checkout, and has no business changing it.
        const session = { cwd, mode: ASK_MODE, title: `Coordinate ${fields.title}`, role: 'coordinator' };
        await launcher
          .start(await chooseAgent(agents, agent ?? ''), session, (row) => record(asMember(row)))
          .catch((error: unknown) => {
            const goal = store.find(id);
            if (goal) store.delete(goal);
            throw error;
          });
      }
      return toTask(store.select(id));
    },

    'task.split': async (input, { caller }) => {
      const seen = steered(store, caller, input);
      const needsBase = seen.goal?.base === null && input.steps.some(({ kind }) => kind === 'code');
      const base = needsBase ? await baseOf(seen) : null;
      return store.atOnce(() => {
        const task = steered(store, caller, input);
        const { goal, attempt } = task;
        if (!goal)
          throw new CockpitError(
            'TASK_STATE',
            `${refOf(task)} is not a goal. Give it children with: task create --parent`,
          );
        requireOpen(task);
        addSteps(task, input.steps);
        const patch = {
          ...voiding(task, 'Its steps have changed'),
          goal: { ...goal, split: true, base: goal.base ?? base },
          attempt: attempt && { ...attempt, state: 'working' as const, note: null },
          revision: task.revision + 1,
        };
        return toTask(
          store.apply(task, { patch, entry: { kind: 'split', text: plural(input.steps.length, 'new step') } }),
        );
      });
    },

    'task.retry': ({ worker, reviewer, ...input }, { caller }) => {
      const task = steered(store, caller, input);
      if (task.step) {
        for (const name of [worker, reviewer]) if (name) requireGranted(workspaces.get(task.workspaceId ?? ''), name);
        const change = retryStep(task, { worker, reviewer });
        return toTask(store.apply(task, byCaller(caller, change)));
      }
      if (worker || reviewer)
        throw new CockpitError(
          'INVALID_INPUT',
          'Only a goal’s step has launch profiles. Assign this task to another session.',
        );
      if (isInReview(task)) return toTask(store.apply(task, dropReview(task)));
      if (!task.attempt) throw new CockpitError('TASK_STATE', `${refOf(task)} has no attempt to repeat. Assign it.`);
      const { sessionId: id } = task.attempt;
      const member = isRemote(id)
        ? { id, label: `the same session on ${hostOf(id)}` }
        : selectMember(sessionStore, task.workspaceId, id);
      const change = assign(task, store.relativesOf(task), member, store.remoteMembers.member(task.id, id)?.toMerge);
      return toTask(store.apply(task, byCaller(caller, change)));
    },
  };
}
