import { useState, type ReactElement, type ReactNode } from 'react';
import type { WorktreeId } from '../../../shared/contract/ids';
import {
  isOpen,
  placeOf,
  STATE_WORDS,
  VERDICT_WORDS,
  type Check,
  type Comment,
  type PullRequestDetail,
  type Thread,
} from '../../../shared/features/pull-requests/model';
import { plural, revealDisguises } from '../../../shared/lib/text';
import { onEvents, useCommand } from '../../data';
import { Branch } from '../../entities';
import { InfoDialog, Markdown, ToneIcon, useWork, Visible, WhenLoaded, type Tone } from '../../ui';
import { refresh, send } from './actions';

const FIRST_ROWS = 6;

/** In the order in which they are listed. */
const CHECK_LOOKS: Record<Check['state'], [Tone, string]> = {
  failed: ['bad', 'Failed'],
  pending: ['active', 'Running'],
  cancelled: ['off', 'Cancelled'],
  passed: ['good', 'Passed'],
  skipped: ['off', 'Skipped'],
};

function Rows({ heading, action, rows }: { heading: string; action?: ReactNode; rows: ReactElement[] }): ReactNode {
  const [limit, setLimit] = useState(FIRST_ROWS);
  if (rows.length === 0) return null;
  return (
    <section className="pull-rows" aria-label={heading}>
      <header>
        <h3>{heading}</h3>
        {action}
      </header>
      <ul className="options">{rows.slice(0, limit)}</ul>
      {rows.length > limit && (
        <button className="button quiet" onClick={() => setLimit(limit + 50)}>
          {rows.length - limit} more…
        </button>
      )}
    </section>
  );
}

function CheckRow({ check: { name, state, url } }: { check: Check }): ReactElement {
  const [tone, word] = CHECK_LOOKS[state];
  return (
    <li className="option">
      <ToneIcon tone={tone} />
      <span>
        <strong className="truncate">{revealDisguises(name)}</strong>
      </span>
      <small>{word}</small>
      {url && (
        <a href={url} title={url} target="_blank" rel="noreferrer">
          Details
        </a>
      )}
    </li>
  );
}

function Said({ comment: { author, text }, did }: { comment: Comment; did?: string }): ReactElement {
  return (
    <div className="pull-said">
      <small>
        <strong>{author}</strong> {did}
      </small>
      {text && <Markdown text={text} />}
    </div>
  );
}

function ThreadRow({ thread }: { thread: Thread }): ReactElement {
  return (
    <li className="option">
      <span>
        <code className="muted truncate">
          <Visible text={placeOf(thread)} /> {thread.outdated && '(changed since)'}
        </code>
        {thread.comments.map((comment) => (
          <Said key={comment.key} comment={comment} />
        ))}
      </span>
    </li>
  );
}

function Body({ pull }: { pull: PullRequestDetail }): ReactElement {
  const { failure, button } = useWork();
  const { counts, threads, checks } = pull;
  const open = threads.filter(({ resolved }) => !resolved);
  const reviews = pull.reviews.filter(({ text, verdict }) => text || verdict !== 'commented');
  return (
    <div className="pull-request">
      <div className="inline-form">
        <span className="chip">{STATE_WORDS[pull.state]}</span>
        <Branch name={`${pull.headBranch} → ${pull.baseBranch}`} />
        <a className="push-right" href={pull.url} target="_blank" rel="noreferrer">
          Open on GitHub
        </a>
        {button('Refresh', () => refresh(pull))}
      </div>
      {failure ?? (pull.problem && <small className="error">This may be out of date. {pull.problem}</small>)}
      {pull.conflicts && isOpen(pull) && <p className="error">It conflicts with {pull.baseBranch}.</p>}
      <Rows
        heading="Checks"
        action={counts.failed > 0 && button('Send logs to the agent', () => send(pull, 'checks'))}
        rows={Object.keys(CHECK_LOOKS)
          .flatMap((state) => checks.filter((check) => check.state === state))
          .map((check) => (
            <CheckRow key={check.key} check={check} />
          ))}
      />
      <Rows
        heading="Reviews"
        action={counts.comments > 0 && button('Send comments to the agent', () => send(pull, 'review'))}
        rows={[
          ...reviews.toReversed().map((review) => (
            <li key={review.key} className="option">
              <Said comment={review} did={VERDICT_WORDS[review.verdict]} />
            </li>
          )),
          ...open.map((thread) => <ThreadRow key={thread.comments[0]?.key} thread={thread} />),
        ]}
      />
      {open.length < threads.length && (
        <small className="muted">{plural(threads.length - open.length, 'resolved thread')} not shown.</small>
      )}
      {checks.length + reviews.length + threads.length === 0 && <p className="muted">No checks or reviews yet.</p>}
    </div>
  );
}

export default function PullRequestDialog({ id }: { id: WorktreeId }): ReactElement {
  const query = useCommand('pr.show', { worktree: id }, { staleAfter: onEvents('pull-request.saved') });
  const title = query.data ? revealDisguises(`#${query.data.number} ${query.data.title}`) : 'Pull request';
  return (
    <InfoDialog title={title} wide>
      <WhenLoaded query={query}>{(pull) => <Body pull={pull} />}</WhenLoaded>
    </InfoDialog>
  );
}
