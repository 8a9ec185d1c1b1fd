import { refOf, type TaskRecord, type TaskResult } from '../../../shared/features/tasks/model';
import { hasDiff } from '../../../shared/features/tasks/state';
import { paragraphs } from '../../../shared/lib/text';
import type { Relatives } from './change';

const section = (heading: string, items: string[]): string | false =>
  items.length > 0 && [`${heading}:`, ...items.map((item) => `- ${item}`)].join('\n');

export const named = (task: TaskRecord): string => `${refOf(task)} "${task.title}"`;

export const inheritedConstraints = ({ ancestors }: Relatives): string[] =>
  ancestors.toReversed().flatMap(({ constraints }) => constraints);

const TOOLS =
  'These are tools of the "wheelhouse" MCP server. Without it, use the command line: wheelhouse task --help';

const KIND_RULES = {
  task: null,
  goal: null,
  code: 'Work only in your current folder, a git worktree of your own. What you leave uncommitted is committed when you report complete.',
  'read-only': 'This step is read-only: change no file. Put what you find in your summary and evidence.',
  integration:
    'Work only in your current folder, a git worktree that brings the steps together. What you leave uncommitted is committed when you report complete.',
};

function requirements(task: TaskRecord, relatives: Relatives): string {
  return paragraphs(
    task.spec,
    section('Constraints', [...inheritedConstraints(relatives), ...task.constraints]),
    section('Acceptance criteria', task.criteria),
  );
}

function howToReport(task: TaskRecord, attemptId: string, steps: TaskRecord[]): string {
  const own = `task "${refOf(task)}", attempt "${attemptId}"`;
  if (task.goal) {
    return paragraphs(
      `You coordinate this goal, and write no code yourself. Read the launch profiles and their notes with task_members. Then call task_split (task "${refOf(task)}", revision ${task.revision}) with small steps, each with a worker and a reviewer chosen by those notes, and end your turn. Wheelhouse starts the steps, has each reviewed and integrates them, and tells you if one reports that it is blocked or has failed.`,
      section(
        'It has these steps already. Give only new ones, or none to carry on with these',
        steps.map((step) => `${named(step)}: ${step.status}`),
      ),
      `If the goal is unclear, ask the operator with task_ask (${own}). ${TOOLS}`,
    );
  }
  return `Report with task_report (${own}): "ack" now, "blocked" or "failed" with the reason, and "complete" with a short summary and the evidence. Only that report finishes the task. Use task_ask for a question and task_plan to have a plan approved, then end your turn to get the reply. ${TOOLS}`;
}

export const mergeRequest = (commits: string[]): string | false =>
  section('First merge these commits into your branch with git merge, and resolve any conflicts', commits);

/** `toMerge` are the commits of its dependencies that could not be merged for it. */
export function brief(task: TaskRecord, relatives: Relatives, attemptId: string, toMerge: string[]): string {
  const [parent] = relatives.ancestors;
  const earlier = relatives.dependencies.map(
    (each) => `${named(each)}${each.result?.commit ? `, commit ${each.result.commit}` : ''}: ${each.result?.summary}`,
  );
  return paragraphs(
    `You are assigned Wheelhouse ${task.goal ? 'goal' : 'task'} ${named(task)}${parent ? `, part of ${named(parent)}` : ''}.`,
    requirements(task, relatives),
    section('It builds on', earlier),
    KIND_RULES[task.kind],
    mergeRequest(toMerge),
    howToReport(task, attemptId, relatives.children),
  );
}

export function revisionNotice(
  task: TaskRecord,
  relatives: Relatives,
  note: string | undefined,
  isRevised: boolean,
): string {
  return paragraphs(
    `Wheelhouse task ${named(task)} was revised, and any earlier result is void.`,
    note,
    isRevised && paragraphs('It now reads:', requirements(task, relatives)),
    howToReport(task, task.attempt?.id ?? '', relatives.children),
  );
}

export function changesNotice(task: TaskRecord, findings: string): string {
  return paragraphs(
    `The reviewer of Wheelhouse task ${named(task)} asks for changes:`,
    findings,
    task.goal
      ? `Add the steps that make them with task_split (task "${refOf(task)}", revision ${task.revision}).`
      : `Make them, then report "complete" again with task_report (attempt "${task.attempt?.id}").`,
  );
}

export const describeResult = ({ summary, evidence, commit }: TaskResult): string =>
  paragraphs(summary, section('Evidence', evidence), commit && `Commit: ${commit}`);

export function reviewBrief(task: TaskRecord, relatives: Relatives, result: TaskResult): string {
  return paragraphs(
    `Review result "${result.id}" of Wheelhouse task ${named(task)}. Change no file.`,
    'The task:',
    requirements(task, relatives),
    'What its assignee claims, for you to check:',
    describeResult(result),
    hasDiff(result) && 'task_changes gives its diff.',
    `Give your verdict with task_review (task "${refOf(task)}", result "${result.id}"): "pass", or "changes" with exactly what must change. ${TOOLS}`,
  );
}
