import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog, nativeTheme } from 'electron';
import type { Preferences } from '../../../shared/features/preferences/model';
import { toFailure } from '../../../shared/protocol/errors';
import { startCockpit, type Cockpit } from '../../app/cockpit';
import { preferenceFeature } from '../../core/preferences/feature';
import { dataFolder, prepareDataFolder } from '../../foundation/files/data-folder';
import { inBackground } from '../../foundation/log/log';
import { platform } from '../../platform/platform';
import { connectWindow } from './ipc';
import { setStartAtLogin } from './login';
import { installMenu, showKeysInMenu } from './menu';
import { registerPageScheme, servePage } from './page-protocol';
import { stayInTray } from './tray';
import { createWindow, showWindow } from './window';

const folder = dataFolder();
const appFolder = fileURLToPath(new URL('..', import.meta.url));

function followPreferences({ events, use }: Cockpit): void {
  let startsAtLogin = false;
  function apply({ theme, startAtLogin, shortcuts }: Preferences): void {
    nativeTheme.themeSource = theme;
    showKeysInMenu(shortcuts);
    // The login entry is rewritten at each start too, since the app may have moved.
    if (startAtLogin !== startsAtLogin)
      inBackground('set the start at login', setStartAtLogin(startAtLogin, folder.home));
    startsAtLogin = startAtLogin;
  }
  apply(use(preferenceFeature).preferences.get());
  events.subscribe(({ event }) => event.type === 'preferences.saved' && apply(event.preferences));
}

async function run(): Promise<void> {
  // Before Electron can write there, so that a refused start leaves nothing behind.
  prepareDataFolder(folder);
  app.setPath('userData', join(folder.home, 'window'));
  if (!app.requestSingleInstanceLock()) {
    console.error(`Wheelhouse is already running on ${folder.home}. Its window was brought to the front.`);
    return app.exit(1);
  }
  // The id is `appId` in electron-builder.yml.
  if (platform.desktop.needsAppId) app.setAppUserModelId(app.isPackaged ? 'app.wheelhouse.desktop' : process.execPath);
  registerPageScheme();
  // The page loads, out of sight, while the cockpit finds its sessions.
  const opening = app.whenReady().then(() => {
    installMenu();
    servePage(join(appFolder, 'renderer'));
    const window = createWindow(appFolder);
    return { window, serve: connectWindow(window) };
  });
  const [cockpit, { window, serve }] = await Promise.all([startCockpit({ folder, appFolder }), opening]);
  app.once('will-quit', (event) => {
    event.preventDefault();
    void cockpit.stop().then(() => app.exit(0));
  });

  followPreferences(cockpit);
  serve(cockpit.dispatcher, stayInTray(window, appFolder));
  showWindow(window);
}

run().catch(async (error: unknown) => {
  const { message } = toFailure(error);
  console.error(message);
  await app.whenReady();
  // Started from a terminal or a script, the line above is enough, and a dialog would only block.
  if (app.isPackaged) dialog.showErrorBox('Wheelhouse cannot start', message);
  app.exit(1);
});
