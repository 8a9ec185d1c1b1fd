import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, nativeTheme, screen, type BrowserWindow } from 'electron';
import * as z from 'zod';
import { Timer } from '../../foundation/clock/timer';
import { parseJson, replaceFile } from '../../foundation/files/files';
import { inBackground } from '../../foundation/log/log';
import { place } from './placement';

const SAVE_DELAY_MS = 300;

const WindowState = z.object({
  /** As it is when not maximised. */
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  maximised: z.boolean(),
  theme: z.enum(['system', 'light', 'dark']).optional(),
});
type WindowState = z.infer<typeof WindowState>;

/** A file keeps it, since the store opens after the window. */
const stateFile = (): string => join(app.getPath('userData'), 'window-state.json');

/** Its bounds are fitted to the displays that there are now. */
export function lastState(): WindowState | null {
  const saved = existsSync(stateFile()) ? parseJson(readFileSync(stateFile(), 'utf8'), WindowState) : null;
  if (!saved) return null;
  const displays = screen.getAllDisplays().map(({ workArea }) => workArea);
  return { ...saved, bounds: place(saved.bounds, displays, screen.getPrimaryDisplay().workArea) };
}

export function rememberState(window: BrowserWindow): void {
  const file = stateFile();
  let latest: WindowState | null = null;
  const save = new Timer('save the window’s place', () => latest && replaceFile(file, JSON.stringify(latest)));
  function note(): void {
    if (window.isDestroyed() || !window.isVisible() || window.isMinimized() || window.isFullScreen()) return;
    latest = { bounds: window.getNormalBounds(), maximised: window.isMaximized(), theme: nativeTheme.themeSource };
    save.start(SAVE_DELAY_MS);
  }
  window.on('resize', note).on('move', note).on('maximize', note).on('unmaximize', note);
  nativeTheme.on('updated', note);
  app.once('before-quit', () => {
    note();
    save.dispose();
    // At once, because the process may end before a later write does.
    inBackground(
      'save the window’s place',
      new Promise((done) => done(latest && writeFileSync(file, JSON.stringify(latest), { mode: 0o600 }))),
    );
  });
}
