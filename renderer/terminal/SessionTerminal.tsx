import { ClipboardPaste, Copy, Search, TextSelect } from 'lucide-react';
import {
  lazy,
  Suspense,
  useCallback,
  useEffect,
  useLayoutEffect,
  useState,
  type DragEvent,
  type ReactElement,
} from 'react';
import { isRunning, type Session } from '../../shared/features/sessions/model';
import { cockpit } from '../cockpit/connection';
import { useConnections } from '../hosts/state';
import { useIsDialogOpen } from '../ui/Dialog';
import { RightClickMenu } from '../ui/Menu';
import { attempt } from '../ui/Toasts';
import type { Action } from '../ui/action';
import { useIsWindowVisible } from '../ui/visibility';
import { useAppearance } from './appearance';
import { copySelection, readClipboard } from './clipboard';
import { findIn, useFinding } from './find';
import { TerminalView } from './terminal-view';
import '@xterm/xterm/css/xterm.css';
import './terminal.css';

const FindBar = lazy(() => import('./FindBar'));

interface Props {
  session: Session;
  /** It takes the keyboard while this is true, and then calls `onFocused`. */
  wantsFocus: boolean;
  onFocused: () => void;
}

function menuOf(view: TerminalView, session: Session): Action[] {
  const { xterm } = view;
  const offered: (Action | false)[] = [
    xterm.hasSelection() && { label: 'Copy', icon: Copy, run: () => copySelection(xterm) },
    isRunning(session) && { label: 'Paste', icon: ClipboardPaste, run: () => view.paste(readClipboard()) },
    { label: 'Select all', icon: TextSelect, run: () => xterm.selectAll() },
    { label: 'Find…', icon: Search, run: () => findIn(session.id, xterm.getSelection() || undefined) },
  ];
  return offered.filter((action) => action !== false);
}

export function SessionTerminal({ session, wantsFocus, onFocused }: Props): ReactElement {
  const { id, process } = session;
  const [view, setView] = useState<TerminalView>();
  const connections = useConnections(session.host);
  const appearance = useAppearance();
  const covered = useIsDialogOpen();
  const visible = useIsWindowVisible();
  const finding = useFinding(({ sessionId }) => sessionId === id);
  const [firstAppearance] = useState(appearance);

  const mount = useCallback(
    (container: HTMLDivElement) => {
      const made = new TerminalView(container, cockpit, firstAppearance);
      setView(made);
      return () => made.dispose();
    },
    [firstAppearance],
  );
  // A session that ends or is resumed has another screen, and another process to take keys.
  // While its host is away, what was last drawn stays.
  useLayoutEffect(() => (visible ? view?.show(id) : undefined), [view, id, process, visible, connections]);
  useEffect(() => view?.setAppearance(appearance), [view, appearance]);
  useEffect(() => {
    if (!view || !wantsFocus || covered) return;
    view.xterm.focus();
    onFocused();
  }, [view, wantsFocus, covered, onFocused]);

  /** Folders alone are left to the window, which makes them workspaces. */
  function onDrop(event: DragEvent): void {
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === 'file');
    if (!view || !isRunning(session) || items.every((item) => item.webkitGetAsEntry()?.isDirectory)) return;
    event.preventDefault();
    view.xterm.focus();
    attempt(() => view.paste({ files: [...event.dataTransfer.files] }));
  }

  return (
    <div
      className="terminal-area"
      data-takes-files={isRunning(session)}
      style={{ background: appearance.theme.background }}
      onDrop={onDrop}
    >
      <RightClickMenu actions={() => (view ? menuOf(view, session) : [])}>
        <div className="terminal-frame" data-borrowed={session.adopted && isRunning(session)}>
          <div ref={mount} />
        </div>
      </RightClickMenu>
      <Suspense>{view && finding && <FindBar view={view} />}</Suspense>
    </div>
  );
}
