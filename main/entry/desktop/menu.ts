import { isDeepStrictEqual } from 'node:util';
import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import * as z from 'zod';
import type { ActionGroup, ActionId } from '../../../shared/features/preferences/actions';
import type { ChosenKeys } from '../../../shared/features/preferences/shortcuts';
import { CHANNELS } from '../../../shared/protocol/bridge';
import { platform } from '../../platform/platform';
import { actionItems } from './action-menus';
import { offerCommand } from './install-command';

const { hasGlobalMenu } = platform.desktop;
const Point = z.object({ x: z.int32(), y: z.int32() });
const COMMAND_ITEM = { label: 'Install or remove the wheelhouse command…', click: offerCommand };

let chosenKeys: ChosenKeys = {};

function run(id: ActionId): void {
  const [window] = BrowserWindow.getAllWindows();
  // On macOS the menu bar stays when the window is closed.
  window?.show();
  window?.webContents.send(CHANNELS.action, id);
}

function buildMenu(): Menu {
  const items = (group: ActionGroup): MenuItemConstructorOptions[] => actionItems(group, chosenKeys, run);
  const ifGlobal = (item: MenuItemConstructorOptions): MenuItemConstructorOptions[] => (hasGlobalMenu ? [item] : []);
  return Menu.buildFromTemplate([
    ...ifGlobal({ role: 'appMenu' }),
    { label: 'File', submenu: [...items('File'), ...ifGlobal({ role: 'close' })] },
    ...ifGlobal({ role: 'editMenu' }),
    { label: 'View', submenu: items('View') },
    { label: 'Go', submenu: items('Go') },
    ...ifGlobal({ role: 'windowMenu' }),
    { label: 'Help', role: 'help', submenu: [...items('Help'), { type: 'separator' }, COMMAND_ITEM] },
    ...(hasGlobalMenu ? [] : ([{ type: 'separator' }, { label: 'Quit Wheelhouse', role: 'quit' }] as const)),
  ]);
}

/** Null removes Electron's default menu, which would take Ctrl-R and Ctrl-W from shells. */
export function installMenu(): void {
  Menu.setApplicationMenu(hasGlobalMenu ? buildMenu() : null);
}

export function showKeysInMenu(chosen: ChosenKeys): void {
  if (isDeepStrictEqual(chosen, chosenKeys)) return;
  chosenKeys = chosen;
  installMenu();
}

/** A menu that pops up has no keys while it is closed. */
export function showMenu(window: BrowserWindow, at: unknown): void {
  buildMenu().popup({ window, ...Point.safeParse(at).data });
}
