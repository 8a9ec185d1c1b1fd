import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS, type DesktopBridge } from '../shared/bridge';

const bridge: DesktopBridge<Parameters<typeof webUtils.getPathForFile>[0]> = {
  send: (call) => ipcRenderer.send(CHANNELS.call, call),
  onMessage: (listener) => void ipcRenderer.on(CHANNELS.message, (_event, message: unknown) => listener(message)),
  pickFolders: () => ipcRenderer.invoke(CHANNELS.pickFolders) as Promise<string[]>,
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('wheelhouse', bridge);
