import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog, nativeTheme } from 'electron';
import type { Preferences } from '../../../shared/features/preferences/model';
import { toFailure } from '../../../shared/protocol/errors';
import type { App } from '../../app/assemble';
import { startCockpit } from '../../app/cockpit';
import { preferenceFeature } from '../../core/preferences/feature';
import { dataFolder, prepareDataFolder } from '../../foundation/files/data-folder';
import { inBackground } from '../../foundation/log/log';
import { platform } from '../../platform/platform';
import { connectWindow } from './ipc';
import { setStartAtLogin } from './login';
import { installMenu, showKeysInMenu } from './menu';
import { registerPageScheme, servePage } from './page-protocol';
import { StartGate } from './start-gate';
import { stayInTray } from './tray';
import { createWindow } from './window';

const folder = dataFolder();
const appFolder = fileURLToPath(new URL('..', import.meta.url));

function followPreferences({ events, use }: App): void {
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
  const gate = new StartGate();
  // The page loads while the cockpit finds its sessions.
  const opening = app.whenReady().then(() => {
    installMenu();
    servePage(join(appFolder, 'renderer'));
    const window = createWindow(appFolder);
    connectWindow(window, gate, stayInTray(window, appFolder));
    return window;
  });
  let loads = 0;
  const cockpit = await startCockpit({
    folder,
    appFolder,
    async onLoaded(loaded) {
      const window = await opening;
      // The page still shows the store that was found damaged.
      if (++loads > 1) window.reload();
      followPreferences(loaded);
      gate.onLoaded(loaded.dispatcher);
    },
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void cockpit.stop().then(() => app.exit(0));
  });
  gate.onStarted();
}

run().catch(async (error: unknown) => {
  const { message } = toFailure(error);
  console.error(message);
  await app.whenReady();
  // Started from a terminal or a script, the line above is enough, and a dialog would only block.
  if (app.isPackaged) dialog.showErrorBox('Wheelhouse cannot start', message);
  app.exit(1);
});
