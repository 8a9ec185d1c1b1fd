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
  errors: {
    TASK_NOT_FOUND: 'There is no such task.',
    TASK_AMBIGUOUS: 'Several of this agent’s tasks have that ref. Use the id.',
    TASK_STATE: 'The command does not fit the task’s state.',
    TASK_CHANGED: 'The task has a newer revision than the one that you gave.',
    TASK_NOT_OPEN: 'The task, or its parent, is accepted or closed.',
    ATTEMPT_SUPERSEDED: 'That attempt was replaced by a newer one.',
    AUTOMATION_STANDALONE_REQUIRED:
      'An automation task has no parent, child, dependency, coordinator or review, and stays on its machine.',
    PROFILE_NOT_GRANTED: 'That agent or profile is not among those that the caller may launch.',
    DEPENDENCY_OPEN: 'A task that this one depends on is not accepted yet.',
    DEPENDENCY_CYCLE: 'The task would wait for itself.',
    DEPENDENCY_MISSING: 'The result lacks the commit of a task that it builds on.',
    NO_RESULT: 'The task has no result yet.',
    RESULT_NOT_LATEST: 'That is not the task’s latest result and commit.',
    OWN_WORK: 'A session cannot review work that it took part in.',
    OTHER_WORK: 'The branch holds more than the task’s own work. Check the list, then pass its `--fingerprint`.',
    REVISION_OPEN: 'The task needs a new result before it can be accepted.',
    QUESTION_OPEN: 'The task’s question must be answered before it can be accepted.',
    REVIEW_OPEN: 'The task’s review needs a verdict before it can be accepted.',
    CHILD_OPEN: 'The task’s children must be accepted or closed first.',
    QUESTION_NOT_OPEN: 'The task has no open question with that id.',
    PLAN_NOT_OPEN: 'That is not the plan that waits for approval.',
    COMMENT_NOT_FOUND: 'The task has no such comment.',
  },
  collections: {
    /** Of those that are not open, only some. */
    tasks: defineCollection(Task, (on) => [
      on(TaskSaved, (all, { task }) => withItem(all, task)),
      on(TaskRemoved, (all, { id }) => without(all, (each) => each.id === id)),
    ]),
  },
});
