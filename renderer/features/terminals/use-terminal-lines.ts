import { Terminal } from '@xterm/xterm';
import { useEffect, useRef, useState } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { registerWidthRules } from '../../../shared/features/terminals/cell-widths';
import { cockpit } from '../../data';
import { useConnections } from '../../entities';
import { useIsWindowVisible } from '../../ui';
import { Feed } from './feed';
import { readLines, type Line } from './rows';

const SHOWN_ROWS = 500;
const DRAW_EVERY_MS = 100;
// For the last screen of an ended session, which has no size of its own.
const FIRST_SIZE = { cols: 200, rows: 24 };

export interface TerminalText {
  lines: Line[];
  type: (keys: string) => Promise<unknown>;
}

/** Follows a terminal at the size that it has, in an xterm.js that is never on the page. */
export function useTerminalLines({ id, process, host }: Session, joined: boolean): TerminalText {
  const [lines, setLines] = useState<Line[]>([]);
  const open = useRef<{ xterm: Terminal; feed: Feed }>(null);
  const connections = useConnections(host);
  const visible = useIsWindowVisible();

  useEffect(() => {
    if (!visible) return;
    const xterm = new Terminal({ ...FIRST_SIZE, scrollback: SHOWN_ROWS, allowProposedApi: true });
    registerWidthRules(xterm.unicode);
    const feed = new Feed(xterm, cockpit, id, null, new EventTarget());
    open.current = { xterm, feed };
    let timer: number | undefined;
    const parsing = xterm.onWriteParsed(() => {
      timer ??= setTimeout(() => {
        timer = undefined;
        setLines(readLines(xterm.buffer.active, SHOWN_ROWS, joined));
      }, DRAW_EVERY_MS);
    });
    return () => {
      open.current = null;
      parsing.dispose();
      clearTimeout(timer);
      feed.close();
      xterm.write('', () => xterm.dispose());
    };
    // A session that ends or is resumed has another screen, and another process to take keys.
  }, [id, process, visible, joined, connections]);

  async function type(keys: string): Promise<unknown> {
    if (!open.current) return;
    const { xterm, feed } = open.current;
    const asked = xterm.modes.applicationCursorKeysMode ? keys.replace(/^\x1b\[(?=[A-D]$)/, '\x1bO') : keys;
    return cockpit.call('terminal.write', { view: feed.name, keys: asked });
  }
  return { lines, type };
}
