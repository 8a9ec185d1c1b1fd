import type { ReactElement } from 'react';
import type { Task, TaskResult } from '../../shared/features/tasks/model';
import { isInReview, obstacleOf, validResult, type Need as NeedKind } from '../../shared/features/tasks/state';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { useTextDraft } from '../drafts/use-text-draft';
import { Foldable } from '../text/Foldable';
import { Markdown } from '../text/Markdown';
import { Visible } from '../text/Visible';
import { askForText } from '../ui/TextDialog';
import { submitOnCommandEnter } from '../ui/TextField';
import { useWork } from '../ui/use-work';
import { acceptTask, retryAction, reviseAction } from './actions';
import './tasks.css';

function ResultSummary({ task, result }: { task: Task; result: TaskResult }): ReactElement {
  const { summary, evidence, commit, uncommitted, worktreeId } = result;
  const branch = useCockpit(({ worktrees }) => worktrees[worktreeId ?? '']?.branch);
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
  steady?: boolean;
}

/** What a task asks of the operator, with the ways to answer. */
export function Need({ task, need, steady = true }: Props): ReactElement {
  const { busy, failure, run } = useWork();

  const {
    id,
    plan,
    questions: [question],
  } = task;
  const { text: answer, setText, send } = useTextDraft({ owner: id, name: `answer to ${question?.id}` });
  const result = validResult(task);
  const act = (work: () => unknown): void => void (steady && run(work));
  const button = ({ label, run: work }: { label: string; run: () => unknown }, primary = false): ReactElement => (
    <button
      type="button"
      className={`button ${primary ? 'primary' : ''}`}
      aria-disabled={busy || !steady}
      onClick={() => act(work)}
    >
      {label}
    </button>
  );

  if (need === 'question' && question) {
    return (
      <form
        className="need"
        onSubmit={(event) => {
          event.preventDefault();
          if (answer.trim())
            act(() => send((text, key) => cockpit.call('task.answer', { task: id, question: question.id, text }, key)));
        }}
      >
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
          <button className="button primary" aria-disabled={busy || !steady || !answer.trim()}>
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
          {button({ label: 'Approve plan', run: () => cockpit.call('task.approve-plan', own) }, true)}
          {button({ label: 'Send back…', run: sendBack })}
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
          button(
            { label: need === 'stuck' ? 'Accept anyway' : 'Accept', run: () => acceptTask(task) },
            need === 'result',
          )}
        {button(reviseAction(task))}
        {need === 'stuck' && (task.attempt ?? task.step) && button(retryAction(task))}
      </div>
      {failure}
    </div>
  );
}
