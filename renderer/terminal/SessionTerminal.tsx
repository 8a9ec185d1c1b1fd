import '@xterm/xterm/css/xterm.css';
import './terminal.css';
import { type ReactElement, useEffect, useRef } from 'react';
import { cockpit } from '../cockpit/connection';
import { useIsDialogOpen } from '../ui/Dialog';
import { useTheme } from '../ui/theme';
import { TERMINAL_THEMES } from './appearance';
import { TerminalView } from './terminal-view';

interface Props {
  sessionId: string;
  borrowed: boolean;
  /** It takes the keyboard while this is true, and then calls `onFocused`. */
  wantsFocus: boolean;
  onFocused: () => void;
}

export function SessionTerminal({ sessionId, borrowed, wantsFocus, onFocused }: Props): ReactElement {
  const container = useRef<HTMLDivElement>(null);
  const view = useRef<TerminalView>(null);
  const theme = useTheme();
  const covered = useIsDialogOpen();

  useEffect(() => {
    const opened = (view.current = new TerminalView(container.current!, cockpit, sessionId));
    return () => opened.dispose();
  }, [sessionId]);
  useEffect(() => view.current?.setTheme(TERMINAL_THEMES[theme]), [sessionId, theme]);
  useEffect(() => {
    if (!wantsFocus || covered) return;
    view.current?.focus();
    onFocused();
  }, [wantsFocus, covered, onFocused]);

  return (
    <div className="terminal-frame" data-borrowed={borrowed}>
      <div ref={container} />
    </div>
  );
}
