import type { ReactElement } from 'react';
import { useIsLimited } from '../../data';
import { useWork } from '../../ui';
import { registry } from '../registry/registry';
import { showSession } from '../stage/store';
import { CardFrame } from './CardFrame';
import type { Entry } from './store';

/** Stands in for a card that failed to draw. It offers no Allow, since it does not show all that is asked. */
export function PlainCard({ entry, retry }: { entry: Entry; retry: () => void }): ReactElement {
  const { key, sessionId, title, summary, doneAt } = entry;
  const deny = registry().cards.get(entry.kind)?.deny;
  const { failure, button } = useWork();
  const limited = useIsLimited();
  return (
    <CardFrame label="A card that could not be drawn" id={key} waiting={doneAt === null}>
      <strong className="truncate">{title}</strong>
      <p className="error">This card could not be drawn.</p>
      <code>{summary}</code>
      <div className="row">
        {button('Try again', retry)}
        {sessionId && !limited && button('Show session', () => showSession(sessionId))}
        {deny && doneAt === null && button('Deny', () => deny(entry))}
      </div>
      {failure}
    </CardFrame>
  );
}
