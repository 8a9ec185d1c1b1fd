import { join } from 'node:path';
import { app, Menu, nativeImage, Tray, type BrowserWindow, type NativeImage } from 'electron';
import { Timer } from '../../foundation/clock/timer';
import { platform } from '../../platform/platform';

// Creating the tray blocks the main process, so the first terminal goes first.
const TRAY_DELAY_MS = 1_000;
// On Linux without a StatusNotifier tray, Electron 33 never frees an icon (18 kB), so it changes only once it has to.
const ICON_DELAY_MS = 700;

const stateOf = (count: number): string => (count > 0 ? `${count} waiting` : 'Nothing is waiting');

/** How the cockpit shows itself outside its window. */
export interface TrayControls {
  setWaiting(count: number): void;
  showWindow(): void;
}

/** Closing the window only hides it, so that requests still arrive and rules still answer. */
export function stayInTray(window: BrowserWindow, appFolder: string): TrayControls {
  const icon = (name: string): NativeImage => nativeImage.createFromPath(join(appFolder, 'assets', `${name}.png`));
  let tray: Tray | undefined;
  let waitingCount = 0;
  let showsWaiting = false;
  const iconTimer = new Timer('change the tray’s icon', () => {
    showsWaiting = waitingCount > 0;
    tray?.setImage(icon(showsWaiting ? 'tray-waiting' : 'tray'));
  });

  function showWindow(): void {
    if (window.isMinimized()) window.restore();
    window.show();
  }

  // Electron keeps about 4 kB of every menu that it has built, so each count's is built once.
  const menus = new Map<number, Menu>();
  function menuFor(count: number): Menu {
    const menu =
      menus.get(count) ??
      Menu.buildFromTemplate([
        { label: stateOf(count), enabled: count > 0, click: showWindow },
        { label: 'Open Wheelhouse', click: showWindow },
        { type: 'separator' },
        { label: 'Quit Wheelhouse', role: 'quit' },
      ]);
    menus.set(count, menu);
    return menu;
  }

  function setWaiting(count: number): void {
    waitingCount = count;
    if (!tray) return;
    if (showsWaiting === count > 0) iconTimer.cancel();
    else iconTimer.start(ICON_DELAY_MS);
    tray.setToolTip(`Wheelhouse: ${stateOf(count)}`);
    tray.setContextMenu(menuFor(count));
    app.setBadgeCount(count);
    if (platform.desktop.hasTrayTitle) tray.setTitle(count > 0 ? String(count) : '');
  }

  let quitting = false;
  app.on('before-quit', () => (quitting = true));
  window.on('close', (event) => {
    if (quitting) return;
    event.preventDefault();
    if (platform.desktop.hasFullScreenSpaces && window.isFullScreen())
      window.once('leave-full-screen', () => window.hide()).setFullScreen(false);
    else window.hide();
  });
  // Where a desktop has no tray, starting the app again is the way back.
  app.on('second-instance', showWindow).on('activate', showWindow);
  setTimeout(() => {
    tray = new Tray(icon('tray')).on('click', showWindow);
    setWaiting(waitingCount);
  }, TRAY_DELAY_MS);
  return { setWaiting, showWindow };
}
