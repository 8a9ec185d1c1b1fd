import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { inBackground } from '../system/log';
import { PAGE_URL } from './page-protocol';

/** The page shows text that agents wrote and can type into shells, so it gets nothing but its bridge. */
export function createWindow(appFolder: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Wheelhouse',
    width: 1440,
    height: 900,
    minWidth: 900,
    minHeight: 560,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111214' : '#ffffff',
    webPreferences: {
      preload: join(appFolder, 'main', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const page = window.webContents;
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-navigate', (event) => event.preventDefault());
  page.session.setPermissionRequestHandler((_page, permission, answer) =>
    answer(permission === 'clipboard-sanitized-write'),
  );
  inBackground('load the page', window.loadURL(PAGE_URL));
  return window;
}
