import { create } from 'zustand';
import type { SessionId } from '../../../shared/contract/ids';
import {
  DEFAULT_PREFERENCES,
  MAX_PANELS,
  type Layout,
  type Preferences,
} from '../../../shared/features/preferences/model';
import { sessionOf } from '../../../shared/features/preferences/panels';
import { JOB_AGENT, type Session } from '../../../shared/features/sessions/model';
import { cockpit, currentPage, navigate, setOnStage, useReplica, useRoute } from '../../data';
import { findAgent } from '../../entities';
import { isPhone, useIsPhone } from '../../ui';
import { withoutPanel, withPanel, withPanelAt, type Side } from './layout';

// Saving waits for the disk, and must not delay the terminal that was just opened.
const SAVE_DELAY_MS = 100;

export type SessionView = Preferences['sessionView'];

interface StageState {
  layout: Layout;

  /** The focused panel has the stage to itself. */
  maximised: boolean;
  /** The panel that is being dragged. */
  dragged: string | null;
  /** The panel that is to take the keyboard next. */
  focusRequest: string | null;
}

export const useStage = create<StageState>(() => ({
  layout: DEFAULT_PREFERENCES.layout,

  maximised: false,
  dragged: null,
  focusRequest: null,
}));

let saveTimer: number | undefined;

function changeLayout(change: (layout: Layout) => Layout): void {
  const before = useStage.getState().layout;
  const layout = change(before);
  if (JSON.stringify(layout) === JSON.stringify(before)) return;
  useStage.setState({ layout, ...(layout.panels.length !== before.panels.length && { maximised: false }) });
  clearTimeout(saveTimer);
  // The stored layout is the desktop's.
  if (!isPhone()) saveTimer = setTimeout(() => cockpit.notify('preferences.set', { layout }), SAVE_DELAY_MS);
}

export function showPanels(): void {
  // On a phone, the touch keyboard would cover what was asked for.
  useStage.setState(({ layout }) => ({ focusRequest: isPhone() ? null : layout.focused }));
  navigate({ kind: 'panels' });
}

/** `id` is a session's id for its own view, or else as `parsePanel` reads it. */
export function showPanel(id: string, { beside = false } = {}): void {
  const width = beside ? (document.querySelector('.stage')?.clientWidth ?? Infinity) : Infinity;
  changeLayout((layout) => withPanel(isPhone() ? DEFAULT_PREFERENCES.layout : layout, id, beside, width));
  showPanels();
}

/** The id of the panel that shows a session's terminal or its conversation. One that has only one gives that. */
export function panelFor({ id, shows, agent, host }: Session, view: SessionView): string {
  const converses = findAgent(useReplica.getState(), agent, host)?.takesTurns ?? agent !== JOB_AGENT;
  return view === 'conversation' && shows === 'terminal' && converses ? `transcript/${id}` : id;
}

/** Without `view`: the panel that shows the session already, or else the view that the operator last chose. */
export function showSession(id: SessionId, view?: SessionView, { beside = false } = {}): void {
  const { sessions, preferences } = useReplica.getState();
  const { panels } = useStage.getState().layout;
  const session = sessions[id];
  const shown = panels.find((panel) => sessionOf(panel) === id);
  const wanted = (!view && shown) || (session ? panelFor(session, view ?? preferences.sessionView) : id);
  if (shown && !beside && !panels.includes(wanted)) markFocused(shown);
  showPanel(wanted, { beside });
}

/** Puts a session's other view in the panel's place. Sessions open with it from then on. */
export function switchView(panel: string, { beside = false } = {}): void {
  const session = useReplica.getState().sessions[sessionOf(panel)];
  if (!session || panelFor(session, 'conversation') === session.id) return;
  const sessionView = panel === session.id ? 'conversation' : 'terminal';
  markFocused(panel);
  showPanel(panelFor(session, sessionView), { beside });
  if (!beside && !isPhone()) cockpit.notify('preferences.set', { sessionView });
}

/** Whether the operator has the session before their eyes. */
export function isWatched(sessionId: SessionId | null): boolean {
  const { layout, maximised } = useStage.getState();
  const shown = maximised ? [layout.focused ?? ''] : layout.panels;
  const isCovered = isPhone() ? useRoute.getState().route.kind !== 'panels' : currentPage() !== undefined;
  return document.hasFocus() && !isCovered && shown.some((panel) => sessionOf(panel) === sessionId);
}

export function placePanel(id: string, target: string, side: Side): void {
  changeLayout((layout) => withPanelAt(layout, id, target, side));
  useStage.setState({ maximised: false, dragged: null, focusRequest: id });
}

export function toggleMaximised(): void {
  useStage.setState(({ maximised, layout }) => ({
    maximised: !maximised && layout.panels.length > 1,
    focusRequest: layout.focused,
  }));
}

/** The session in the focused panel, unless a page covers the panels. */
export function focusedSession(): Session | undefined {
  return currentPage()
    ? undefined
    : useReplica.getState().sessions[sessionOf(useStage.getState().layout.focused ?? '')];
}

/** Whether a panel shows the session, and whether that panel has the focus. */
export function usePresence(id: string): 'hidden' | 'shown' | 'focused' {
  const isCovered = useRoute((state) => currentPage(state) !== undefined);
  return useStage(({ layout: { panels, focused } }) => {
    if (isCovered || !panels.some((panel) => sessionOf(panel) === id)) return 'hidden';
    return sessionOf(focused ?? '') === id ? 'focused' : 'shown';
  });
}

export function useCanSplit(): boolean {
  const phone = useIsPhone();
  return useStage(({ layout }) => layout.panels.length < MAX_PANELS) && !phone;
}

export const clearFocusRequest = (): void => useStage.setState({ focusRequest: null });
export const markFocused = (id: string): void => changeLayout((layout) => ({ ...layout, focused: id }));
export const resizePanels = (shares: Partial<Pick<Layout, 'sizes' | 'heights'>>): void =>
  changeLayout((layout) => ({ ...layout, ...shares }));

export function closePanel(id: string, { passKeyboard = false } = {}): void {
  changeLayout((layout) => withoutPanel(layout, id));
  if (passKeyboard) useStage.setState(({ layout }) => ({ focusRequest: layout.focused }));
}

export function closePanelsOf(sessionId: SessionId): void {
  for (const panel of useStage.getState().layout.panels) if (sessionOf(panel) === sessionId) closePanel(panel);
}

export function focusNeighbour(step: number): void {
  const { panels, focused } = useStage.getState().layout;
  const next = panels.at((panels.indexOf(focused ?? '') + step) % panels.length);
  if (next) showPanel(next);
}

/** The workspace that the operator is looking at, or else the one where they last started a session. */
export function currentWorkspaceId(): string | undefined {
  const { layout } = useStage.getState();
  const { sessions, workspaces, preferences } = useReplica.getState();
  const ids = [
    currentPage()?.workspaceId,
    sessions[sessionOf(layout.focused ?? '')]?.workspaceId,
    preferences.launchWorkspace,
    ...Object.keys(workspaces),
  ];
  return ids.find((id): id is string => Boolean(id && workspaces[id]));
}

useStage.subscribe(({ layout }) => setOnStage(layout.panels.map(sessionOf)));

// The stored layout is taken once per connection, so that two windows do not rearrange each other.
useReplica.subscribe((state, previous) => {
  const { layout } = state.preferences;
  if (state.status !== previous.status && !isPhone()) useStage.setState({ layout, focusRequest: layout.focused });
  const { panels, focused } = useStage.getState().layout;
  for (const id of panels.filter((each) => !state.sessions[sessionOf(each)]))
    closePanel(id, { passKeyboard: id !== focused && Boolean(document.activeElement?.closest('.xterm')) });
});

/** Puts one panel in another's place, and leaves the keyboard where it is. */
function swapPanel(shown: string, next: string): void {
  const { panels, focused } = useStage.getState().layout;
  if (!panels.includes(shown) || panels.includes(next)) return;
  const isFocused = focused === shown;
  const hasKeyboard = isFocused && Boolean(document.activeElement?.closest('.xterm'));
  changeLayout((layout) => ({ ...withPanelAt(layout, next, shown, 'instead'), focused: isFocused ? next : focused }));
  if (hasKeyboard) useStage.setState({ focusRequest: next });
}

// A shell's panel shows the agent that is typed in it, and is the shell's again when that ends.
useReplica.subscribe(({ sessions }, { sessions: before }) => {
  if (sessions === before) return;
  for (const session of Object.values(sessions)) {
    const { id, inShell } = session;
    if (!inShell || session === before[id]) continue;
    const [runs, ran] = [session, before[id]].map((each) => each?.process === 'live');
    if (runs && !ran) swapPanel(inShell, id);
    else if (ran && !runs && sessions[inShell]?.process === 'live') swapPanel(id, inShell);
  }
});
