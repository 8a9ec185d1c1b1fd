import { flushSync } from 'react-dom';
import { sessionOf } from '../../../shared/features/preferences/panels';
import { navigate, useReplica } from '../../data';
import { outcomeOf } from '../../entities';
import { isPhone, showToast } from '../../ui';
import { expandSidebar } from '../sidebars/store';
import { showSession, showPanels, useStage } from '../stage/store';
import { filterBy, waitingEntries } from './store';

const DOUBLE_PRESS_MS = 800;

const WAITING_CARD = '.inbox .card[data-waiting="true"]';

/** Goes to the first card, and from one to the next. */
export function focusInbox(): void {
  if (isPhone()) return navigate({ kind: 'inbox' });
  expandSidebar('inbox');
  if (!document.querySelector(WAITING_CARD)) flushSync(() => filterBy(null));
  const cards = [...document.querySelectorAll<HTMLElement>(WAITING_CARD)];
  const next = cards[(cards.findIndex((card) => card.contains(document.activeElement)) + 1) % cards.length];
  if (next) next.focus();
  else showToast('note', 'Nothing is waiting.');
}

/** Goes to one card, or says what has become of it. */
export function focusCard(id: string): void {
  const find = (): HTMLElement | null => document.querySelector(`${WAITING_CARD}[data-id="${CSS.escape(id)}"]`);
  expandSidebar('inbox');
  flushSync(() => find() ?? filterBy(null));
  const approval = useReplica.getState().approvals[id];
  if (find()) find()?.focus();
  else showToast('note', approval ? `${outcomeOf(approval).text}: ${approval.summary}` : 'That is no longer waiting.');
}

/** Shows the session that has waited longest, and on each repeat the one after it. */
export function showNextWaiting(): void {
  const sessions = [...new Set(waitingEntries().flatMap(({ sessionId }) => sessionId ?? []))].filter(
    (id) => useReplica.getState().sessions[id],
  );
  const next = sessions[(sessions.indexOf(sessionOf(useStage.getState().layout.focused ?? '')) + 1) % sessions.length];
  if (next) showSession(next, waitingEntries().some(({ id }) => id === next) ? 'terminal' : undefined);
  else showToast('note', 'No session needs you.');
}

export function returnToPanels(): void {
  if (!isPhone() && useStage.getState().layout.focused) showPanels();
}

/** After a decision by key, focuses the next card. With none, it waits out a double press and returns to the panels. */
export function focusAfter(card: HTMLElement, decided = [card.dataset.id]): void {
  // A card in a conversation leads to no other.
  if (!card.closest('.inbox')) return returnToPanels();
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
    const card = document.querySelector<HTMLElement>(`.inbox .card[data-id="${CSS.escape(id)}"]`);
    if (card && !card.matches(WAITING_CARD)) focusAfter(card);
  });
}
