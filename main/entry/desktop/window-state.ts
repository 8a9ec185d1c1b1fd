import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow } from 'electron';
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
});
type WindowState = z.infer<typeof WindowState>;

/** Puts a window that is not shown yet where it last was. A file keeps that, since the store opens after the window. */
export function rememberPlace(window: BrowserWindow): void {
  const file = join(app.getPath('userData'), 'window-state.json');
  const saved = existsSync(file) ? parseJson(readFileSync(file, 'utf8'), WindowState) : null;
  if (saved) {
    const displays = screen.getAllDisplays().map(({ workArea }) => workArea);
    window.setBounds(place(saved.bounds, displays, screen.getPrimaryDisplay().workArea));
    // Maximising would show it too early.
    if (saved.maximised) window.once('show', () => window.maximize());
  }

  let latest: WindowState | null = null;
  const save = new Timer('save the window’s place', () => latest && replaceFile(file, JSON.stringify(latest)));
  function note(): void {
    if (!window.isVisible() || window.isMinimized() || window.isFullScreen()) return;
    latest = { bounds: window.getNormalBounds(), maximised: window.isMaximized() };
    save.start(SAVE_DELAY_MS);
  }
  window.on('resize', note).on('move', note).on('maximize', note).on('unmaximize', note);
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
