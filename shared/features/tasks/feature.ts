import * as z from 'zod';
import { defineCollection, defineContract, withItem, without } from '../../contract/feature';
import { TaskId, WorkspaceId } from '../../contract/ids';
import { taskCommands } from './commands';
import { Task, TaskEntry } from './model';

const TaskSaved = z.object({ type: z.literal('task.saved'), task: Task, entry: TaskEntry.nullable() });
const TaskRemoved = z.object({ type: z.literal('task.removed'), id: TaskId, workspaceId: WorkspaceId.nullable() });

export const taskContract = defineContract({
  commands: taskCommands,
  groups: {
    task: 'Work with a brief, an assignee and a result that you accept.',
    goal: 'Work that a coordinator splits into reviewed steps.',
  },
  events: [TaskSaved, TaskRemoved],
  errors: [
    'TASK_NOT_FOUND',
    'TASK_AMBIGUOUS',
    'TASK_STATE',
    'TASK_CHANGED',
    'TASK_NOT_OPEN',
    'ATTEMPT_SUPERSEDED',
    'AUTOMATION_STANDALONE_REQUIRED',
    'PROFILE_NOT_GRANTED',
    'DEPENDENCY_OPEN',
    'DEPENDENCY_CYCLE',
    'DEPENDENCY_MISSING',
    'NO_RESULT',
    'RESULT_NOT_LATEST',
    'OWN_WORK',
    'OTHER_WORK',
    'REVISION_OPEN',
    'QUESTION_OPEN',
    'REVIEW_OPEN',
    'CHILD_OPEN',
    'QUESTION_NOT_OPEN',
    'PLAN_NOT_OPEN',
    'COMMENT_NOT_FOUND',
  ],
  collections: {
    /** Of those that are not open, only some. */
    tasks: defineCollection(Task, (on) => [
      on(TaskSaved, (all, { task }) => withItem(all, task)),
      on(TaskRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});
