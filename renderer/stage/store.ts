import { create } from 'zustand';
import { DEFAULT_PREFERENCES, type Layout } from '../../shared/model/preferences';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { withoutSession, withSession } from './layout';

interface StageState {
  layout: Layout;
  /** A workspace whose overview covers the panels. */
  overview: string | null;
  /** The session whose terminal is to take the keyboard next. */
  wantsKeyboard: string | null;
}

export const useStage = create<StageState>(() => ({
  layout: DEFAULT_PREFERENCES.layout,
  overview: null,
  wantsKeyboard: null,
}));

function changeLayout(change: (layout: Layout) => Layout): void {
  const before = useStage.getState().layout;
  const layout = change(before);
  if (JSON.stringify(layout) === JSON.stringify(before)) return;
  useStage.setState({ layout });
  cockpit.notify('preferences.set', { layout });
}

export function showSession(id: string, { beside = false } = {}): void {
  changeLayout((layout) => withSession(layout, id, beside));
  useStage.setState({ overview: null, wantsKeyboard: id });
}

export const keyboardTaken = (): void => useStage.setState({ wantsKeyboard: null });
export const showWorkspace = (id: string): void => useStage.setState({ overview: id });
export const markFocused = (id: string): void => changeLayout((layout) => ({ ...layout, focused: id }));
export const resizePanels = (sizes: number[]): void => changeLayout((layout) => ({ ...layout, sizes }));

export function closePanel(id: string, { passKeyboard = false } = {}): void {
  changeLayout((layout) => withoutSession(layout, id));
  if (passKeyboard) useStage.setState(({ layout }) => ({ wantsKeyboard: layout.focused }));
}

export function focusNeighbour(step: number): void {
  const { panels, focused } = useStage.getState().layout;
  const next = panels.at((panels.indexOf(focused ?? '') + step) % panels.length);
  if (next) showSession(next);
}

/** The workspace that the operator is looking at. */
export function currentWorkspaceId(): string | undefined {
  const { overview, layout } = useStage.getState();
  const { sessions, workspaces } = useCockpit.getState();
  const ids = [overview, sessions[layout.focused ?? '']?.workspaceId, ...Object.keys(workspaces)];
  return ids.find((id): id is string => Boolean(id && workspaces[id]));
}

// The stored layout is taken once per connection, so that two windows do not rearrange each other.
useCockpit.subscribe((state, previous) => {
  const { layout } = state.preferences;
  if (state.generation !== previous.generation) useStage.setState({ layout, wantsKeyboard: layout.focused });
  for (const id of useStage.getState().layout.panels) if (!state.sessions[id]) closePanel(id);
});
