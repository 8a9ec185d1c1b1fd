import { Terminal } from '@xterm/xterm';
import '@fontsource-variable/jetbrains-mono';
import '@xterm/xterm/css/xterm.css';

declare const pty: { send(channel: string, value?: unknown): void; onOutput(listener: (text: string) => void): void };

const ACKNOWLEDGE_EVERY = 5_000;
const fontFamily = '"JetBrains Mono Variable"';
const [cols, rows] = location.hash.slice(1).split('x').map(Number);

void document.fonts.load(`13px ${fontFamily}`).then(() => {
  const xterm = new Terminal({ cols, rows, fontFamily, fontSize: 13, scrollback: 10_000 });
  xterm.open(document.body);
  xterm.focus();
  let drawn = 0;
  pty.onOutput((text) =>
    xterm.write(text, () => {
      if ((drawn += text.length) < ACKNOWLEDGE_EVERY) return;
      pty.send('drawn', drawn);
      drawn = 0;
    }),
  );
  xterm.onData((keys) => pty.send('keys', keys));
  pty.send('ready');
});
