import { contextBridge, ipcRenderer } from 'electron';

contextBridge.exposeInMainWorld('pty', {
  send: (channel: string, value?: unknown) => ipcRenderer.send(channel, value),
  onOutput: (listener: (text: string) => void) => void ipcRenderer.on('output', (_event, text) => listener(text)),
});
