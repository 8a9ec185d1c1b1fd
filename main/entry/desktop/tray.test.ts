import { basename } from 'node:path';
import type { BrowserWindow } from 'electron';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stayInTray } from './tray';

const given = vi.hoisted(() => ({ images: [] as string[], menus: [] as string[], toolTip: '' }));

vi.mock('electron', () => ({
  app: { on: vi.fn().mockReturnThis(), setBadgeCount: vi.fn() },
  Menu: { buildFromTemplate: ([{ label }]) => given.menus.push(label) },
  nativeImage: { createFromPath: (path: string) => basename(path) },
  Tray: class {
    on = () => this;
    setContextMenu = vi.fn();
    setTitle = vi.fn();
    setImage = (image: string) => given.images.push(image);
    setToolTip = (text: string) => (given.toolTip = text);
  },
}));

test('the tray is given an image only for a change that lasts, and each menu is built once, since each one stays in memory', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const trayControls = stayInTray({ on: vi.fn() } as unknown as BrowserWindow, '');
  async function countsThenQuiet(...counts: number[]) {
    for (const count of counts) trayControls.setWaiting(count);
    await vi.runAllTimersAsync();
    return given.images.splice(0);
  }

  expect(await countsThenQuiet()).toEqual([]);
  expect(await countsThenQuiet(1, 0)).toEqual([]);
  expect(await countsThenQuiet(1)).toEqual(['tray-waiting.png']);
  expect(await countsThenQuiet(0, 1, 2)).toEqual([]);
  expect(given.toolTip).toBe('Wheelhouse: 2 waiting');
  expect(await countsThenQuiet(0)).toEqual(['tray.png']);
  expect(given.menus).toEqual(['Nothing is waiting', '1 waiting', '2 waiting']);
});
