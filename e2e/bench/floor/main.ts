// The least that shows a terminal in Electron. The product is measured against it.
import { join } from 'node:path';
import { app, BrowserWindow, Menu } from 'electron';
import { spawn } from 'node-pty';

const PAUSE_ABOVE = 100_000;
const RESUME_BELOW = 5_000;
const [cols, rows] = process.env.FLOOR_SIZE!.split('x').map(Number);

app.setPath('userData', join(process.env.HOME!, 'floor'));
Menu.setApplicationMenu(null);

void app.whenReady().then(() => {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    webPreferences: { preload: join(__dirname, 'preload.cjs'), spellcheck: false },
  });
  const page = window.webContents;
  page.ipc.once('ready', () => {
    const pty = spawn('/bin/bash', ['-l'], { cols, rows, name: 'xterm-256color', cwd: process.env.FLOOR_FOLDER });
    let undrawn = 0;
    pty.onData((text) => {
      if (!page.isDestroyed()) page.send('output', text);
      if ((undrawn += text.length) > PAUSE_ABOVE) pty.pause();
    });
    page.ipc.on('drawn', (_event, length) => (undrawn -= length) < RESUME_BELOW && pty.resume());
    page.ipc.on('keys', (_event, keys) => pty.write(keys));
  });
  void window.loadFile(join(__dirname, 'index.html'), { hash: `${cols}x${rows}` });
});
