import { isDeepStrictEqual } from 'node:util';
import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import * as z from 'zod';
import type { ActionGroup, ActionId } from '../../../shared/features/preferences/actions';
import type { ChosenKeys } from '../../../shared/features/preferences/shortcuts';
import { CHANNELS } from '../../../shared/protocol/bridge';
import { actionItems } from './action-menus';
import { offerCommand } from './install-command';

const IS_MAC = process.platform === 'darwin';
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
  const onMac = (item: MenuItemConstructorOptions): MenuItemConstructorOptions[] => (IS_MAC ? [item] : []);
  return Menu.buildFromTemplate([
    ...onMac({ role: 'appMenu' }),
    { label: 'File', submenu: [...items('File'), ...onMac({ role: 'close' })] },
    ...onMac({ role: 'editMenu' }),
    { label: 'View', submenu: items('View') },
    { label: 'Go', submenu: items('Go') },
    ...onMac({ role: 'windowMenu' }),
    { label: 'Help', role: 'help', submenu: [...items('Help'), { type: 'separator' }, COMMAND_ITEM] },
    ...(IS_MAC ? [] : ([{ type: 'separator' }, { label: 'Quit Wheelhouse', role: 'quit' }] as const)),
  ]);
}

/** Only macOS gets a menu bar. Elsewhere one would take Alt from shells, and the default one Ctrl-R and Ctrl-W too. */
export function installMenu(): void {
  Menu.setApplicationMenu(IS_MAC ? buildMenu() : null);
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
