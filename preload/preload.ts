import { contextBridge, ipcRenderer, webFrame, webUtils } from 'electron';
import type { ActionId } from '../shared/features/preferences/actions';
import { CHANNELS, type DesktopBridge } from '../shared/protocol/bridge';

const bridge: DesktopBridge<Parameters<typeof webUtils.getPathForFile>[0]> = {
  send: (call) => ipcRenderer.send(CHANNELS.call, call),
  onMessage: (listener) => void ipcRenderer.on(CHANNELS.message, (_event, message: unknown) => listener(message)),
  whenStarted: () => ipcRenderer.invoke(CHANNELS.started) as Promise<void>,
  pickFolders: () => ipcRenderer.invoke(CHANNELS.pickFolders) as Promise<string[]>,
  pathOf: (file) => webUtils.getPathForFile(file),
  setWaiting: (count) => ipcRenderer.send(CHANNELS.waiting, count),
  showWindow: () => ipcRenderer.send(CHANNELS.show),
  bounceDock: () => ipcRenderer.send(CHANNELS.bounce),
  quit: () => ipcRenderer.send(CHANNELS.quit),
  showMenu: (at) => ipcRenderer.send(CHANNELS.menu, at),
  onAction(listener) {
    const pass = (_event: unknown, id: ActionId): void => listener(id);
    ipcRenderer.on(CHANNELS.action, pass);
    return () => void ipcRenderer.off(CHANNELS.action, pass);
  },
  offerCommand: () => ipcRenderer.send(CHANNELS.offerCommand),
  freeMemory: () => webFrame.clearCache(),
};

contextBridge.exposeInMainWorld('wheelhouse', bridge);
