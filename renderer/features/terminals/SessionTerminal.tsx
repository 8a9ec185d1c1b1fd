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
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { clearFocusRequest, findIn, useFind, type PanelProps } from '../../app';
import { cockpit, useAppearance, useReplica } from '../../data';
import { holdsFile, useConnections } from '../../entities';
import { attempt, RightClickMenu, useIsWindowVisible, type Action } from '../../ui';
import { copySelection, readClipboard } from './clipboard';
import { TerminalView } from './terminal-view';
import '@xterm/xterm/css/xterm.css';
import './terminal.css';

const TerminalFind = lazy(() => import('./TerminalFind'));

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

export function SessionTerminal({ session, wantsFocus }: Omit<PanelProps, 'panel'>): ReactElement {
  const { id, process } = session;
  const [view, setView] = useState<TerminalView>();
  const connections = useConnections(session.host);
  const appearance = useAppearance();

  // An adopted agent's terminal is found only when the sessions are checked.
  const isFound = useReplica(({ isStarting }) => !(isStarting && session.adopted && isRunning(session)));
  const visible = useIsWindowVisible() && isFound;
  const finding = useFind(({ panel }) => panel === id);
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
  // While its host is offline, what was last drawn stays.
  useLayoutEffect(() => (visible ? view?.show(id) : undefined), [view, id, process, visible, connections]);
  useEffect(() => view?.setAppearance(appearance), [view, appearance]);
  useEffect(() => {
    if (!view || !wantsFocus) return;
    view.xterm.focus();
    clearFocusRequest();
  }, [view, wantsFocus]);

  function onDrop(event: DragEvent): void {
    if (!view || !isRunning(session) || !holdsFile(event.dataTransfer)) return;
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
      <Suspense>{view && finding && <TerminalFind view={view} />}</Suspense>
    </div>
  );
}
