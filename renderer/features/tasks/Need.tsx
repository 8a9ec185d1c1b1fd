import type { ReactElement } from 'react';
import type { Task, TaskResult } from '../../../shared/features/tasks/model';
import { isInReview, obstacleOf, validResult, type Need as NeedKind } from '../../../shared/features/tasks/state';
import { askForText, cockpit, useReplica, useTextDraft } from '../../data';
import { Foldable, Markdown, submitOnCommandEnter, submits, useWork, Visible, type Action } from '../../ui';
import { acceptTask, retryAction, reviseAction } from './actions';
import './tasks.css';

function ResultSummary({ task, result }: { task: Task; result: TaskResult }): ReactElement {
  const { summary, evidence, commit, uncommitted, worktreeId } = result;
  const branch = useReplica(({ worktrees }) => worktrees[worktreeId ?? '']?.branch);
  const verdict = task.review?.resultId === result.id && task.review.verdict;
  return (
    <>
      <Foldable lineCount={1}>
        {() => <Markdown text={[summary, evidence.map((item) => `- ${item}`).join('\n')].join('\n\n')} />}
      </Foldable>
      <p className="card-note">
        {commit && (
          <>
            Commit <code>{commit.slice(0, 8)}</code>
            {branch && ` on ${branch}`}.{' '}
          </>
        )}
        {uncommitted && 'It leaves uncommitted changes in your checkout. '}
        {verdict === 'pass'
          ? 'It passed its review.'
          : task.goal
            ? ''
            : verdict
              ? 'Its reviewer asks for changes.'
              : 'Nobody has reviewed it.'}
      </p>
    </>
  );
}

interface Props {
  task: Task;
  need: NeedKind;
  /** False while a click would likely be meant for something else. */
  isStable?: boolean;
}

/** What a task asks of the operator, with the ways to answer. */
export function Need({ task, need, isStable = true }: Props): ReactElement {
  const { busy, failure, run, button } = useWork(!isStable);

  const {
    id,
    plan,
    questions: [question],
  } = task;
  const { text: answer, setText, send } = useTextDraft({ owner: id, name: `answer to ${question?.id}` });
  const result = validResult(task);
  const offer = ({ label, run }: Action): ReactElement => button(label, run);

  if (need === 'question' && question) {
    const reply = (): unknown =>
      send((text, key) => cockpit.call('task.answer', { task: id, question: question.id, text }, key));
    return (
      <form className="need" onSubmit={submits(() => answer.trim() && run(reply))}>
        <Foldable lineCount={1}>{() => <Markdown text={question.text} />}</Foldable>
        <textarea
          className="input"
          rows={2}
          aria-label="Your answer"
          placeholder="Your answer"
          value={answer}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={submitOnCommandEnter}
        />
        <div className="row">
          <button className="button primary" aria-disabled={busy || !isStable || !answer.trim()}>
            Answer
          </button>
        </div>
        {failure}
      </form>
    );
  }
  if (need === 'plan' && plan) {
    const own = { task: id, plan: plan.id };
    const sendBack = (): Promise<void> =>
      askForText({
        owner: id,
        title: 'Send the plan back',
        label: 'What must change',
        rows: 4,
        submit: 'Send back',
        run: (note) => cockpit.call('task.reject-plan', { ...own, note }),
      });
    return (
      <div className="need">
        <Foldable lineCount={1}>{() => <Markdown text={plan.text} />}</Foldable>
        <div className="row">
          {button('Approve plan', () => cockpit.call('task.approve-plan', own), true)}
          {button('Send back…', sendBack)}
        </div>
        {failure}
      </div>
    );
  }
  return (
    <div className="need">
      {need === 'stuck' && (
        <p className="obstacle">
          <Visible text={obstacleOf(task) ?? ''} />
        </p>
      )}
      {result && <ResultSummary task={task} result={result} />}
      <div className="row">
        {result &&
          !isInReview(task) &&
          button(need === 'stuck' ? 'Accept anyway' : 'Accept', () => acceptTask(task), need === 'result')}
        {offer(reviseAction(task))}
        {need === 'stuck' && (task.attempt ?? task.step) && offer(retryAction(task))}
      </div>
      {failure}
    </div>
  );
}
