import { join } from 'node:path';
import { BrowserWindow, nativeTheme, shell } from 'electron';
import { Timer } from '../../foundation/clock/timer';
import { inBackground } from '../../foundation/log/log';
import { PAGE_URL } from './page-protocol';
import { lastState, rememberState } from './window-state';

const RELOAD_INTERVAL_MS = 3_000;
const PERMISSIONS = ['clipboard-read', 'clipboard-sanitized-write', 'notifications'];

const backgroundColour = (): string => (nativeTheme.shouldUseDarkColors ? '#111214' : '#ffffff');

/** The page shows text that agents wrote and can type into shells, so it gets nothing but its bridge. */
export function createWindow(appFolder: string): BrowserWindow {
  const { bounds, maximised, theme = 'system' } = lastState() ?? {};
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    title: 'Wheelhouse',
    width: 1440,
    height: 900,
    ...bounds,
    minWidth: 900,
    minHeight: 560,
    autoHideMenuBar: true,
    backgroundColor: backgroundColour(),
    webPreferences: {
      preload: join(appFolder, 'main', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximised) window.maximize();
  rememberState(window);
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(backgroundColour()));
  const page = window.webContents;
  page.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//.test(url)) inBackground('open a link', shell.openExternal(url));
    return { action: 'deny' };
  });
  page.on('will-navigate', (event) => event.preventDefault());
  page.on('will-attach-webview', (event) => event.preventDefault());
  page.session.setPermissionRequestHandler((_page, permission, answer) => answer(PERMISSIONS.includes(permission)));
  page.session.setPermissionCheckHandler((_page, permission) => PERMISSIONS.includes(permission));
  let reloadedAt = -Infinity;
  const reload = new Timer('reload the page', () => {
    reloadedAt = performance.now();
    if (!page.isDestroyed()) page.reload();
  });
  page.on('render-process-gone', (_event, { reason }) => {
    // A page that crashes as it loads must not keep a core busy.
    if (reason !== 'clean-exit') reload.start(reloadedAt + RELOAD_INTERVAL_MS - performance.now());
  });
  inBackground('load the page', window.loadURL(PAGE_URL));
  return window;
}
