import type { Call } from './protocol';

export const CHANNELS = {
  call: 'cockpit:call',
  message: 'cockpit:message',
  pickFolders: 'desktop:pick-folders',
  waiting: 'desktop:waiting',
  show: 'desktop:show',
  quit: 'desktop:quit',
};

/** All that the preload script gives the page, as `window.wheelhouse`. */
export interface DesktopBridge<DroppedFile> {
  send(call: Call): void;
  onMessage(listener: (message: unknown) => void): void;
  pickFolders(): Promise<string[]>;
  pathOf(file: DroppedFile): string;
  /** The count for the tray and the dock. */
  setWaiting(count: number): void;
  showWindow(): void;
  quit(): void;
}
