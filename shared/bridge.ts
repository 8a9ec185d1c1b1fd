import type { Call } from './protocol';

export const CHANNELS = { call: 'cockpit:call', message: 'cockpit:message', pickFolders: 'desktop:pick-folders' };

/** All that the preload script gives the page, as `window.wheelhouse`. */
export interface DesktopBridge<DroppedFile> {
  send(call: Call): void;
  onMessage(listener: (message: unknown) => void): void;
  pickFolders(): Promise<string[]>;
  pathOf(file: DroppedFile): string;
}
