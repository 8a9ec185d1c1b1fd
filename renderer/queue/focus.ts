import { showSession, useStage } from '../stage/store';
import { showToast } from '../ui/Toasts';

const BACK_TO_WORK_MS = 800;

export const WAITING_CARD = '.card[data-waiting="true"]';

export function focusQueue(): void {
  const oldest = document.querySelector<HTMLElement>(WAITING_CARD);
  if (oldest) oldest.focus();
  else showToast('note', 'Nothing is waiting.');
}

export function returnToTerminal(): void {
  const { focused } = useStage.getState().layout;
  if (focused) showSession(focused);
}

/** After a decision by key: on to the next card, or in a moment back to work, when a second press can no longer follow. */
export function focusAfter(card: HTMLElement): void {
  const cards = [...document.querySelectorAll<HTMLElement>(WAITING_CARD)].filter((each) => each !== card);
  const next = cards.find((each) => card.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING) ?? cards[0];
  if (next) return next.focus();
  card.focus();
  setTimeout(() => {
    if (document.activeElement !== card) return;
    (document.querySelector<HTMLElement>(WAITING_CARD) ?? { focus: returnToTerminal }).focus();
  }, BACK_TO_WORK_MS);
}
