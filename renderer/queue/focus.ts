import { flushSync } from 'react-dom';
import { useCockpit } from '../cockpit/store';
import { isPhone } from '../phone/form-factor';
import { goTo } from '../phone/screens';
import { showSession, useStage } from '../stage/store';
import { showToast } from '../ui/Toasts';
import { outcomeOf } from './outcome';
import { filterBy, useQueue } from './store';

const BACK_TO_WORK_MS = 800;

const WAITING_CARD = '.card[data-waiting="true"]';

export function focusQueue(): void {
  if (isPhone()) return goTo('queue');
  if (!document.querySelector(WAITING_CARD)) flushSync(() => filterBy(null));
  const oldest = document.querySelector<HTMLElement>(WAITING_CARD);
  if (oldest) oldest.focus();
  else showToast('note', 'Nothing is waiting.');
}

/** Goes to one card, or says what has become of it. */
export function focusCard(id: string): void {
  const find = (): HTMLElement | null => document.querySelector(`${WAITING_CARD}[data-id="${CSS.escape(id)}"]`);
  flushSync(() => find() ?? filterBy(null));
  const approval = useCockpit.getState().approvals[id];
  if (find()) find()?.focus();
  else showToast('note', approval ? `${outcomeOf(approval).text}: ${approval.summary}` : 'That no longer waits.');
}

/** Shows the session that has waited longest, and on each repeat the one after it. */
export function showNextWaiting(): void {
  const waiting = useQueue.getState().entries.filter(({ doneAt }) => doneAt === null);
  const sessions = [...new Set(waiting.map(({ sessionId }) => sessionId))].filter(
    (id) => useCockpit.getState().sessions[id],
  );
  const next = sessions[(sessions.indexOf(useStage.getState().layout.focused ?? '') + 1) % sessions.length];
  if (next) showSession(next);
  else showToast('note', 'No session needs you.');
}

export function returnToTerminal(): void {
  if (isPhone()) return;
  const { focused } = useStage.getState().layout;
  if (focused) showSession(focused);
}

/** After a decision by key: on to the next card, or in a moment back to work, when a second press can no longer follow. */
export function focusAfter(card: HTMLElement, decided = [card.dataset.id]): void {
  const cards = [...document.querySelectorAll<HTMLElement>(WAITING_CARD)].filter(
    (each) => !decided.includes(each.dataset.id),
  );
  const next = cards.find((each) => card.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING) ?? cards[0];
  if (next) return next.focus();
  card.focus();
  setTimeout(() => {
    if (document.activeElement !== card) return;
    (document.querySelector<HTMLElement>(WAITING_CARD) ?? { focus: returnToTerminal }).focus();
  }, BACK_TO_WORK_MS);
}

/** A dialog gives the focus back to its card, which may have been decided in it. */
export function focusAfterDialog(id: string): void {
  setTimeout(() => {
    const card = document.querySelector<HTMLElement>(`.card[data-id="${CSS.escape(id)}"]`);
    if (card && !card.matches(WAITING_CARD)) focusAfter(card);
  });
}
