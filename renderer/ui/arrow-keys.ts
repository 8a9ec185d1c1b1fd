import type { KeyboardEvent } from 'react';

/** Lets Up and Down move the focus between the elements that match `selector` inside the handler's own element. */
export function moveFocusWithArrows(event: KeyboardEvent<HTMLElement>, selector: string): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const current = items.findIndex((item) => item.contains(event.target as Node));
  if (!step || event.target instanceof HTMLTextAreaElement || current < 0 || event.defaultPrevented) return;
  event.preventDefault();
  items[current + step]?.focus();
}
