import { create } from 'zustand';

// Too narrow for three columns. A touch screen needs more room, which also covers a phone on its side.
const NARROW = matchMedia('(width < 760px), (pointer: coarse) and (width < 1100px)');

/** Whether the page shows one screen at a time. */
export const useIsPhone = create(() => false);

function apply(): void {
  // Only a browser's page: the desktop window has its bridge.
  const phone = NARROW.matches && !('wheelhouse' in window);
  document.documentElement.classList.toggle('phone', phone);
  useIsPhone.setState(phone, true);
}
apply();
NARROW.addEventListener('change', apply);

export const isPhone = (): boolean => useIsPhone.getState();
