import * as z from 'zod';
import { defineCommand, OPERATOR_OR_AGENT, type Access, type Declared } from '../../contract/command';
import { folderField, naming, pathField, Reference, SessionSelector, textField } from '../../contract/fields';
import { RecordId } from '../../contract/ids';
import type { Caller } from '../../contract/origin';
import type { Permission } from '../../contract/permissions';
import { bulleted, list, table } from '../../contract/print';
import { oneLine, paragraphs } from '../../lib/text';
import { ALLOW_MARKERS } from '../worktrees/feature';
import { showFiles } from '../worktrees/print';
import {
  MAX_DEPENDENCIES,
  MAX_SPEC_LENGTH,
  Purpose,
  ReportState,
  Task,
  TaskChanges,
  TaskDetail,
  TaskStatus,
} from './model';
import { showTask, showTaskDetail } from './print';
import { needOf, boardStatusOf } from './state';

const MAX_NOTE_LENGTH = 8_000;
const MAX_SUMMARY_LENGTH = 2_000;

const id = (description: string): z.ZodString => z.string().min(1).max(100).describe(description);
const TaskSelector = naming('task', 'The task’s id or ref, such as T12');
const lines = (description: string, flag: string): z.ZodArray<z.ZodString> =>
  z.array(textField(description, 1_000)).max(32).meta({ description, flag });
const Dependencies = z
  .array(z.string().max(100))
  .max(MAX_DEPENDENCIES)
  .meta({ description: 'A task that must be accepted first', flag: 'dependsOn', names: 'task' });

const Title = textField('What it is, in a line', 200);
const Spec = textField('What is to be done', MAX_SPEC_LENGTH);
const Constraints = lines('Something that must hold; children inherit it', 'constraint');
const Criteria = lines('An acceptance criterion', 'criterion');
const Revision = z.int().min(1).describe('The revision that you saw; refused if the task has changed since');

const OneTask = z.strictObject({ task: TaskSelector });
const Control = OneTask.extend({ revision: Revision });
const OwnAttempt = OneTask.extend({ attempt: id('The attempt named in your brief').optional() });

export const NewStep = z.strictObject({
  key: id('A short name for other steps to depend on'),
  kind: z.enum(['code', 'read-only']).describe('A code step gets a worktree; a read-only step changes no file'),
  title: Title,
  spec: Spec,
  criteria: Criteria.default([]),
  dependsOn: Dependencies.default([]).describe('Keys of other steps here, or refs of this goal’s earlier steps'),
  worker: id('The launch profile that does it'),
  reviewer: id('The launch profile that reviews it'),
});
export type NewStep = z.output<typeof NewStep>;

/** An integration that may not read tasks learns only how the task now stands. */
function withoutText(task: Task, { kind }: Caller, permissions: Permission[]): Task {
  if (kind !== 'integration' || permissions.includes('task.read')) return task;
  return {
    ...task,
    ...{ title: '', spec: '', constraints: [], criteria: [], questions: [] },
    ...{ plan: null, result: null, review: null, reference: null, held: null, stall: null, stalled: null },
    attempt: task.attempt && { ...task.attempt, note: null },
  };
}

const COORDINATOR = { callers: OPERATOR_OR_AGENT, scope: 'managed' } satisfies Access;
const ASSIGNEE = { callers: ['agent'], scope: 'assigned' } satisfies Access;

/** A verb: it changes one task, and gives it back. */
function verb<Input extends z.ZodObject>(
  summary: string,
  input: Input,
  { args = [], ...options }: Access & { args?: (keyof z.output<Input> & string)[]; hosts?: 'across' } = {},
): Declared<Input, typeof Task> {
  const cli = { args: ['task', ...args], print: showTask };
  return defineCommand({ summary, writes: true, input, output: Task, redact: withoutText, cli, ...options });
}

export const taskCommands = {
  'task.create': defineCommand({
    summary: 'Create a task. An agent may create only children of a task that it coordinates.',
    callers: OPERATOR_OR_AGENT,
    scope: 'workspace',
    permission: 'task.create',
    writes: true,
    input: z.strictObject({
      cwd: pathField('A folder of its workspace; default: the parent’s, or the caller’s own').optional(),
      title: Title,
      spec: Spec,
      constraints: Constraints.default([]),
      criteria: Criteria.default([]),
      purpose: Purpose.default('work').describe('"automation" is a standalone record, never reviewed or accepted'),
      parent: naming('task', 'The task that it is part of').optional(),
      dependencies: Dependencies.default([]),
      coordinator: SessionSelector.optional().describe('A session that may steer it'),
      reference: Reference,
    }),
    output: Task,
    cli: { print: showTask },
  }),
  'goal.create': defineCommand({
    summary: 'Create a goal: a coordinator splits it into steps, which are built, reviewed and integrated.',
    writes: true,
    input: z.strictObject({
      cwd: folderField('A folder of its workspace'),
      title: Title,
      spec: Spec,
      constraints: Constraints.default([]),
      criteria: Criteria.default([]),
      coordinator: SessionSelector.optional().describe('The session that coordinates it'),
      agent: id('Or an agent or profile to start as its coordinator').optional(),
      parallel: z.int().min(1).max(16).default(4).describe('How many steps at a time'),
    }),
    output: Task,
    cli: { print: showTask },
  }),
  'task.list': defineCommand({
    summary: 'List tasks, oldest first. An agent or integration sees its own workspace’s.',
    callers: OPERATOR_OR_AGENT,
    scope: 'workspace',
    permission: 'task.read',
    input: z.strictObject({
      cwd: pathField('Only the workspace that holds this folder').optional(),
      purpose: Purpose.optional().describe('Only this purpose'),
      status: TaskStatus.optional().describe('Only this status'),
      parent: naming('task', 'Only this task’s children').optional(),
      waiting: z.boolean().optional().describe('Only those that wait in the inbox for the operator'),
    }),
    output: z.array(Task),
    hosts: {
      listOf: 'tasks',
      keep: (task, { cwd, parent, purpose = task.purpose, status = 'open', waiting }) =>
        !cwd &&
        !parent &&
        task.status === 'open' &&
        status === 'open' &&
        purpose === task.purpose &&
        (!waiting || needOf(task) !== null),
    },
    cli: {
      print: list(
        ['REF', 'REVISION', 'KIND', 'STATE', 'TITLE'],
        (task) => [
          task.ref,
          String(task.revision),
          task.purpose === 'automation' ? task.purpose : task.kind,
          boardStatusOf(task).word,
          oneLine(task.title, 60),
        ],
        'No tasks. See: wheelhouse task create --help',
      ),
    },
  }),
  'task.show': defineCommand({
    summary: 'Show a task with its inherited constraints and its timeline.',
    callers: OPERATOR_OR_AGENT,
    scope: 'assigned',
    permission: 'task.read',
    input: OneTask,
    output: TaskDetail,
    cli: { args: ['task'], print: showTaskDetail },
  }),
  'task.changes': defineCommand({
    summary: 'Show what a task’s latest result changes, and any other work that a merge would bring along.',
    callers: OPERATOR_OR_AGENT,
    scope: 'workspace',
    input: OneTask,
    output: TaskChanges,
    cli: {
      args: ['task'],
      print: ({ files, otherWork, fingerprint }) =>
        paragraphs(
          bulleted('Other work that a merge would bring along', otherWork),
          otherWork.length > 0 && `Fingerprint: ${fingerprint}`,
          showFiles(files),
        ),
    },
  }),
  'task.members': defineCommand({
    summary: 'List a workspace’s member sessions with their roles, and its launch profiles with their notes.',
    callers: OPERATOR_OR_AGENT,
    scope: 'workspace',
    input: z.strictObject({ cwd: pathField('A folder of the workspace; default: the caller’s own').optional() }),
    output: z.object({
      members: z.array(
        z.object({
          id: RecordId,
          ref: RecordId,
          title: z.string(),
          agent: z.string(),
          role: z.string().nullable(),
          state: z.string(),
        }),
      ),
      profiles: z.array(z.object({ name: z.string(), notes: z.string() })),
    }),
    cli: {
      print: ({ members, profiles }) =>
        paragraphs(
          members.length === 0
            ? 'No agent works in this workspace.'
            : table([
                ['REF', 'AGENT', 'ROLE', 'STATE', 'TITLE'],
                ...members.map(({ ref, agent, role, state, title }) => [
                  ref,
                  agent,
                  role ?? '',
                  state,
                  oneLine(title, 60),
                ]),
              ]),
          profiles.length === 0
            ? 'It has no launch profiles.'
            : table([['PROFILE', 'NOTES'], ...profiles.map(({ name, notes }) => [name, oneLine(notes, 100)])]),
        ),
    },
  }),

  'task.assign': verb(
    'Give a task to a session, in place of any earlier attempt, and send it the brief.',
    Control.extend({ session: SessionSelector }),
    { ...COORDINATOR, permission: 'task.assign', hosts: 'across', args: ['session'] },
  ),
  'task.revise': verb(
    'Ask for something else or something more. It voids the result; the operator’s reopens an accepted task.',
    Control.extend({
      note: textField('What must change', MAX_NOTE_LENGTH).optional(),
      title: Title.optional(),
      spec: Spec.optional(),
      constraints: Constraints.optional(),
      criteria: Criteria.optional(),
    }),
    { ...COORDINATOR, permission: 'task.revise' },
  ),
  'task.request-review': verb(
    'Ask a session that has not worked on a task to review its result.',
    Control.extend({ session: SessionSelector }),
    { ...COORDINATOR, args: ['session'] },
  ),
  'task.pause': verb(
    'Hold a task’s messages and its steps. An agent finishes the turn that it is in.',
    Control,
    COORDINATOR,
  ),
  'task.resume': verb('Let a paused task go on.', Control, COORDINATOR),
  'task.retry': verb(
    'Begin a new attempt. A task in review has its review withdrawn instead, and a step gets a new reviewer.',
    Control.extend({
      worker: id('For a step: another launch profile to do it').optional(),
      reviewer: id('For a step: another launch profile to review it').optional(),
    }),
    COORDINATOR,
  ),
  'task.close': verb(
    'Close a task and its open children without accepting them. No terminal is stopped.',
    OneTask.extend({ revision: Revision.optional(), note: textField('Why', MAX_NOTE_LENGTH).optional() }),
    COORDINATOR,
  ),
  'task.reopen': verb('Open a closed task again.', Control, COORDINATOR),
  'task.configure': verb(
    'Change a task’s purpose, coordinator or dependencies. An integration may change only the purpose.',
    Control.extend({
      purpose: Purpose.optional().describe('The new purpose'),
      coordinator: z.string().max(200).optional().meta({ description: 'A session; empty for none', names: 'session' }),
      dependencies: Dependencies.optional().meta({
        description: 'A task that must be accepted first; empty for none',
        flag: 'dependsOn',
      }),
    }),
    { permission: 'task.configure', scope: 'managed' },
  ),
  'task.split': verb(
    'Add steps to a goal. Wheelhouse starts, reviews and integrates them by itself.',
    Control.extend({
      steps: z
        .array(NewStep)
        .max(MAX_DEPENDENCIES)
        .default([])
        .meta({ description: 'A step, as JSON', flag: 'step', cli: 'json' }),
    }),
    COORDINATOR,
  ),
  'task.comment': verb(
    'Comment on a task. Its assignee is told, and its result stays valid.',
    OneTask.extend({ text: textField('The comment', MAX_NOTE_LENGTH) }),
    { ...COORDINATOR, permission: 'task.comment', args: ['text'] },
  ),

  'task.report': verb(
    'Report on a task that is assigned to you. Only "complete" finishes it; in a worktree that commits your changes.',
    OwnAttempt.extend({
      state: ReportState.describe('ack, working, blocked, complete or failed'),
      summary: textField('In a few sentences; needed for blocked, complete and failed', MAX_SUMMARY_LENGTH).optional(),
      evidence: lines('A check that you ran, and its outcome; complete needs at least one', 'evidence').default([]),
      revision: Revision.optional().describe(
        'The revision that you worked to, if you have read a newer one than your brief’s',
      ),
    }),
    { ...ASSIGNEE, args: ['state'] },
  ),
  'task.ask': verb(
    'Ask the operator a question about your task, then end your turn. The answer comes as a message.',
    OwnAttempt.extend({ text: textField('The question', MAX_NOTE_LENGTH) }),
    { ...ASSIGNEE, args: ['text'] },
  ),
  'task.plan': verb(
    'Submit a plan for your task to the operator, then end your turn. The decision comes as a message.',
    OwnAttempt.extend({ text: textField('The plan, in Markdown', MAX_SPEC_LENGTH) }),
    { ...ASSIGNEE, args: ['text'] },
  ),
  'task.respond': verb(
    'Respond to a comment on your task.',
    OwnAttempt.extend({ comment: id('The comment’s id'), text: textField('The response', MAX_NOTE_LENGTH) }),
    { ...ASSIGNEE, args: ['comment', 'text'] },
  ),
  'task.review': verb(
    'Give your verdict on a result that you were asked to review.',
    OneTask.extend({
      verdict: z.enum(['pass', 'changes']).describe('pass or changes'),
      result: id('The result that you reviewed'),
      findings: textField('What you checked, or what must change', MAX_NOTE_LENGTH),
    }),
    { ...ASSIGNEE, scope: 'workspace', args: ['verdict'] },
  ),

  'task.answer': verb(
    'Answer an assignee’s question.',
    OneTask.extend({ question: id('The question’s id'), text: textField('The answer', MAX_NOTE_LENGTH) }),
    { permission: 'task.answer', scope: 'managed', args: ['question', 'text'] },
  ),
  'task.approve-plan': verb(
    'Approve an assignee’s plan.',
    OneTask.extend({ plan: id('The plan’s id'), note: textField('Anything to add', MAX_NOTE_LENGTH).optional() }),
    { args: ['plan'] },
  ),
  'task.reject-plan': verb(
    'Send a plan back.',
    OneTask.extend({ plan: id('The plan’s id'), note: textField('What must change', MAX_NOTE_LENGTH) }),
    { args: ['plan', 'note'] },
  ),
  'task.accept': verb(
    'Accept one result at its commit. It merges nothing.',
    Control.extend({
      result: id('The result’s id'),
      commit: z.string().min(7).max(64).optional().describe('Its commit, if it has one'),
    }),
  ),
  'task.merge': verb(
    'Merge an accepted task’s commit into the branch that its worktree started from.',
    OneTask.extend({
      commit: z.string().max(64).optional().describe('Refuse unless this is still its result’s commit'),
      fingerprint: z
        .string()
        .max(100)
        .optional()
        .describe('From "task changes": merge the other work that it names too'),
      ...ALLOW_MARKERS,
    }),
  ),
  'task.delete': defineCommand({
    summary: 'Delete the record of a task that is not open, and of its children. No file or worktree is touched.',
    writes: true,
    input: OneTask,
    output: Task,
    cli: { args: ['task'], print: ({ ref }) => `Deleted ${ref}.` },
  }),
};
