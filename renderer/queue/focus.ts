import { showSession, useStage } from '../stage/store';
import { showToast } from '../ui/Toasts';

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

/** After a decision by key: on to the next card, or back to work. */
export function focusAfter(card: HTMLElement): void {
  const cards = [...document.querySelectorAll<HTMLElement>(WAITING_CARD)].filter((each) => each !== card);
  const next = cards.find((each) => card.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING) ?? cards[0];
  if (next) next.focus();
}
