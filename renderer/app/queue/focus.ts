import { flushSync } from 'react-dom';
import { navigate, useReplica } from '../../data';
import { outcomeOf } from '../../entities';
import { isPhone, showToast } from '../../ui';
import { sessionOf } from '../stage/layout';
import { showPanel, showPanels, useStage } from '../stage/store';
import { filterBy, waitingEntries } from './store';

const DOUBLE_PRESS_MS = 800;

const WAITING_CARD = '.card[data-waiting="true"]';

export function focusQueue(): void {
  if (isPhone()) return navigate({ kind: 'queue' });
  if (!document.querySelector(WAITING_CARD)) flushSync(() => filterBy(null));
  const oldest = document.querySelector<HTMLElement>(WAITING_CARD);
  if (oldest) oldest.focus();
  else showToast('note', 'Nothing is waiting.');
}

/** Goes to one card, or says what has become of it. */
export function focusCard(id: string): void {
  const find = (): HTMLElement | null => document.querySelector(`${WAITING_CARD}[data-id="${CSS.escape(id)}"]`);
  flushSync(() => find() ?? filterBy(null));
  const approval = useReplica.getState().approvals[id];
  if (find()) find()?.focus();
  else showToast('note', approval ? `${outcomeOf(approval).text}: ${approval.summary}` : 'That no longer waits.');
}

/** Shows the session that has waited longest, and on each repeat the one after it. */
export function showNextWaiting(): void {
  const sessions = [...new Set(waitingEntries().map(({ sessionId }) => sessionId))].filter(
    (id) => useReplica.getState().sessions[id],
  );
  const next = sessions[(sessions.indexOf(sessionOf(useStage.getState().layout.focused ?? '')) + 1) % sessions.length];
  if (next) showPanel(next);
  else showToast('note', 'No session needs you.');
}

export function returnToPanels(): void {
  if (!isPhone() && useStage.getState().layout.focused) showPanels();
}

/** After a decision by key, focuses the next card. With none, it waits out a double press and returns to the panels. */
export function focusAfter(card: HTMLElement, decided = [card.dataset.id]): void {
  const cards = [...document.querySelectorAll<HTMLElement>(WAITING_CARD)].filter(
    (each) => !decided.includes(each.dataset.id),
  );
  const next = cards.find((each) => card.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING) ?? cards[0];
  if (next) return next.focus();
  card.focus();
  setTimeout(() => {
    if (document.activeElement !== card) return;
    (document.querySelector<HTMLElement>(WAITING_CARD) ?? { focus: returnToPanels }).focus();
  }, DOUBLE_PRESS_MS);
}

/** A dialog gives the focus back to its card, which may have been decided in it. */
export function focusAfterDialog(id: string): void {
  setTimeout(() => {
    const card = document.querySelector<HTMLElement>(`.card[data-id="${CSS.escape(id)}"]`);
    if (card && !card.matches(WAITING_CARD)) focusAfter(card);
  });
}
