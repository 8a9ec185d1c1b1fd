import { join } from 'node:path';
import { BrowserWindow, nativeTheme, shell } from 'electron';
import { inBackground } from '../system/log';
import { PAGE_URL } from './page-protocol';

const RELOAD_INTERVAL_MS = 3_000;

/** The page shows text that agents wrote and can type into shells, so it gets nothing but its bridge. */
export function createWindow(appFolder: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Wheelhouse',
    width: 1440,
    height: 900,
    minWidth: 900,
    minHeight: 560,
    autoHideMenuBar: true,
    show: false,
    webPreferences: {
      preload: join(appFolder, 'main', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const page = window.webContents;
  page.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//.test(url)) inBackground('open a link', shell.openExternal(url));
    return { action: 'deny' };
  });
  page.on('will-navigate', (event) => event.preventDefault());
  page.session.setPermissionRequestHandler((_page, permission, answer) =>
    answer(['clipboard-read', 'clipboard-sanitized-write', 'notifications'].includes(permission)),
  );
  let reloadedAt = -Infinity;
  page.on('render-process-gone', (_event, { reason }) => {
    // A page that crashes as it loads is not reloaded without end.
    if (reason === 'clean-exit' || performance.now() - reloadedAt < RELOAD_INTERVAL_MS) return;
    reloadedAt = performance.now();
    page.reload();
  });
  inBackground('load the page', window.loadURL(PAGE_URL));
  return window;
}

/** Call it once the theme is known. */
export function showWindow(window: BrowserWindow): void {
  window.setBackgroundColor(nativeTheme.shouldUseDarkColors ? '#111214' : '#ffffff');
  window.show();
}
