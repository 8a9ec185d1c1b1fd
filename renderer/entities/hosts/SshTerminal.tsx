import { Terminal } from '@xterm/xterm';
import { useCallback, type ReactElement } from 'react';
import { cockpit, TERMINAL_FONT, useAppearance, useReplica } from '../../data';
import { silenceQueries } from '../../ui/terminal/silence-queries';

const SIZE = { cols: 80, rows: 8 };

/** The terminal in which ssh asks about a host key or for a passphrase. */
export function SshTerminal({ name }: { name: string }): ReactElement {
  const { theme } = useAppearance();
  const mount = useCallback(
    (container: HTMLDivElement) => {
      const xterm = new Terminal({ ...SIZE, theme, fontFamily: TERMINAL_FONT, fontSize: 10, screenReaderMode: true });
      silenceQueries(xterm);
      xterm.open(container);
      xterm.onData((keys) => cockpit.notify('host.type', { name, keys }));
      xterm.attachCustomKeyEventHandler(({ key }) => key !== 'Tab' && key !== 'Escape');
      xterm.focus();
      let shown = '';
      function draw(): void {
        const prompt = useReplica.getState().hosts[name]?.prompt ?? '';
        xterm.write(prompt.startsWith(shown) ? prompt.slice(shown.length) : `\x1bc${prompt}`);
        shown = prompt;
      }
      draw();
      const unsubscribe = useReplica.subscribe(draw);
      return () => {
        unsubscribe();
        xterm.dispose();
      };
    },
    [name, theme],
  );
  return (
    <div ref={mount} className="ssh-terminal" role="group" aria-label="ssh" style={{ background: theme.background }} />
  );
}
