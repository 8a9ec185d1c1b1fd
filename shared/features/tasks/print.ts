import { speaker } from '../../contract/origin';
import { bulleted, fields } from '../../contract/print';
import { oneLine, paragraphs } from '../../lib/text';
import type { Task, TaskDetail } from './model';
import { describeEntry, needOf, obstacleOf, boardStatusOf, validResult } from './state';

/** The command that answers what a task waits with. */
function nextStep(task: Task): string | null {
  const { ref, revision, questions, plan, status } = task;
  const result = validResult(task);
  const accept = `task accept ${ref} --revision ${revision} --result ${result?.id}${result?.commit ? ` --commit ${result.commit.slice(0, 12)}` : ''}`;
  const steps = {
    question: `task answer ${ref} ${questions[0]?.id} TEXT`,
    plan: `task approve-plan ${ref} ${plan?.id}`,
    stuck: `task retry ${ref} --revision ${revision}`,
    result: accept,
  };
  const need = needOf(task);
  if (need) return `wheelhouse ${steps[need]}`;
  if (status === 'accepted' && result?.worktreeId && !task.merged && !task.step) return `wheelhouse task merge ${ref}`;
  return status === 'open' && !task.attempt && !task.step
    ? `wheelhouse task assign ${ref} SESSION --revision ${revision}`
    : null;
}

export const showTask = (task: Task): string =>
  fields({
    Task: `${task.ref}  ${oneLine(task.title, 200)}`,
    Id: task.id,
    Kind: task.purpose === 'automation' ? task.purpose : task.kind === 'task' ? null : task.kind,
    Reference: task.reference,
    State: boardStatusOf(task).word,
    Reason: task.status === 'open' ? obstacleOf(task) : null,
    Revision: task.revision,
    Attempt: task.attempt && `${task.attempt.id}, by the session ${task.attempt.sessionId}`,
    Result:
      task.result && `${task.result.id}${task.result.voided ? ' (void)' : ''}  ${oneLine(task.result.summary, 100)}`,
    Commit: task.result?.commit,
    Question: task.questions[0] && oneLine(task.questions[0].text, 200),
    Next: nextStep(task),
  });

export const showTaskDetail = (task: TaskDetail): string =>
  paragraphs(
    showTask(task),
    task.spec,
    bulleted('Constraints', [...task.inheritedConstraints, ...task.constraints]),
    bulleted('Acceptance criteria', task.criteria),
    task.timeline
      .map(
        (entry) =>
          `${new Date(entry.at).toLocaleString()}  ${speaker(entry.origin)} ${describeEntry(entry)} [${entry.id}]${entry.text && `\n${entry.text.replace(/^(?=.)/gm, '    ')}`}`,
      )
      .join('\n'),
  );
