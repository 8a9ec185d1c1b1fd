import type { ReactElement } from 'react';
import type { Approval } from '../../shared/features/approvals/model';
import { cockpit } from '../cockpit/connection';
import { useIsLimited } from '../phone/this-device';
import { showSession } from '../stage/store';
import { useWork } from '../ui/use-work';
import type { Entry } from './store';

interface Props {
  entry: Entry;
  title: string | undefined;
  approval: Approval | undefined;
  retry: () => void;
}

/** Stands in for a card that failed to draw. It offers no Allow, since it does not show all that is asked. */
export function PlainCard({ entry: { id, sessionId, doneAt }, title, approval, retry }: Props): ReactElement {
  const { failure, run } = useWork();
  const limited = useIsLimited();
  const button = (label: string, work: () => unknown): ReactElement => (
    <button className="button" onClick={() => run(work)}>
      {label}
    </button>
  );
  return (
    <article
      className="card"
      aria-label="A card that could not be drawn"
      data-id={id}
      data-waiting={doneAt === null}
      tabIndex={0}
    >
      <strong className="truncate">{title}</strong>
      <p className="error">This card could not be drawn.</p>
      {approval && <code>{approval.summary}</code>}
      <div className="row">
        {button('Try again', retry)}
        {sessionId && !limited && button('Show session', () => showSession(sessionId))}
        {approval?.state === 'pending' &&
          button('Deny', () => cockpit.call('approval.deny', { id, fingerprint: approval.fingerprint }))}
      </div>
      {failure}
    </article>
  );
}
