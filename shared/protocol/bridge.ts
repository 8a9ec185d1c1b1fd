import type { ActionId } from '../features/preferences/actions';
import type { Call } from './messages';

export const CHANNELS = {
  call: 'cockpit:call',
  message: 'cockpit:message',
  started: 'cockpit:started',
  pickFolders: 'desktop:pick-folders',
  waiting: 'desktop:waiting',
  show: 'desktop:show',
  bounce: 'desktop:bounce',
  quit: 'desktop:quit',
  menu: 'desktop:menu',
  action: 'desktop:action',
  offerCommand: 'desktop:offer-command',
};

/** All that the preload script gives the page, as `window.wheelhouse`. */
export interface DesktopBridge<DroppedFile> {
  send(call: Call): void;
  onMessage(listener: (message: unknown) => void): void;
  /** Resolves once every session has been checked. Until then, only the commands declared `whileStarting` are answered. */
  whenStarted(): Promise<void>;
  pickFolders(): Promise<string[]>;
  pathOf(file: DroppedFile): string;
  /** The count for the tray and the dock. */
  setWaiting(count: number): void;
  showWindow(): void;
  bounceDock(): void;
  quit(): void;
  /** Opens the native menu under the page's menu button. */
  showMenu(at: { x: number; y: number }): void;
  /** Tells of choices from the native menu, until the function that it gives is called. */
  onAction(listener: (id: ActionId) => void): () => void;
  /** Asks, in a dialog of the system's, whether to install or remove the `wheelhouse` command. */
  offerCommand(): void;
  /** Has Chromium give back the page's unused memory, which holds the page up for a frame or two. */
  freeMemory(): void;
}
