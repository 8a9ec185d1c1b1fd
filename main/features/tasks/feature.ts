import { taskContract } from '../../../shared/features/tasks/feature';
import { refOf } from '../../../shared/features/tasks/model';
import { needOf } from '../../../shared/features/tasks/state';
import { agentFeature } from '../../core/agents/feature';
import { approvalFeature } from '../../core/approvals/feature';
import { draftFeature } from '../../core/drafts/feature';
import { defineFeature } from '../../core/feature';
import { inboxFeature } from '../../core/inbox/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { workspaceFeature } from '../../core/workspaces/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { checkpointFeature } from '../checkpoints/feature';
import { assigneeHandlers } from './assignee-handlers';
import { goalHandlers } from './goals/handlers';
import { GoalLoop } from './goals/loop';
import { ForeignTasks } from './foreign-tasks';
import { StepRetirement } from './goals/retirement';
import { MIGRATIONS } from './migrations';
import { OwnWork } from './own-work';
import { taskRecordHandlers } from './record-handlers';
import { TaskStore, toTask } from './task-store';
import { taskVerbHandlers } from './verb-handlers';

export const taskFeature = defineFeature({
  name: 'tasks',
  contract: taskContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, use }) {
    const { agents } = use(agentFeature);
    const { workspaces } = use(workspaceFeature);
    const { worktrees } = use(worktreeFeature);
    const { sessionStore, launcher } = use(sessionFeature);
    const { turnStore, notices, reaper } = use(turnFeature);
    const store = new TaskStore(db, events, notices, clock);
    const foreignTasks = new ForeignTasks(db, events);
    const ownWork = new OwnWork(store, worktrees, use(checkpointFeature).asOurs);
    const { rules, approvalStore } = use(approvalFeature);
    const context = { store, foreignTasks, ownWork, sessionStore, launcher, rules, agents, workspaces, worktrees };

    use(draftFeature).drafts.addOwners((id) => store.find(id) !== undefined);
    use(inboxFeature).outcomes.addConsumer(({ subjectId }, kind) => {
      const task = store.find(subjectId ?? '');
      if (!task) return foreignTasks.rows.get(subjectId ?? '') !== undefined && kind === 'finished';
      // A goal retries its steps, and has a card of its own once it gives up.
      if (task.step) return true;
      const isForOthers = task.kind !== 'task' || task.coordinatorId !== null || task.purpose === 'automation';
      return kind === 'finished' && (isForOthers || task.status !== 'open' || needOf(task) !== null);
    });
    workspaces.changes.on('regroup', (workspaceOf) => store.regroup(workspaceOf));
    worktrees.store.changes.on('dependants', ({ id, workspaceId }, dependants) => {
      for (const task of store.list({ workspaceId: workspaceId ?? undefined })) {
        const { status, result, attempt, merged } = task;
        const label = `${refOf(task)} ${task.title} (${status})`;
        const hasResult = result?.worktreeId === id;
        if (status === 'open' && (hasResult || sessionStore.find(attempt?.sessionId ?? '')?.worktree?.id === id))
          dependants.push({ label, untilMerged: null });
        else if (status === 'accepted' && hasResult && !merged) dependants.push({ label, untilMerged: result.commit });
      }
    });

    return {
      provides: { taskStore: store, foreignTasks },
      services: [
        new GoalLoop({ ...context, turnStore, approvalStore, events, clock }),
        new StepRetirement({ store, sessionStore, reaper, events, clock }),
      ],
      handlers: {
        ...taskRecordHandlers(context),
        ...taskVerbHandlers(context),
        ...assigneeHandlers(context),
        ...goalHandlers(context),
      },
      snapshot: () => ({ tasks: store.list({ status: 'open' }).map(toTask) }),
    };
  },
});
