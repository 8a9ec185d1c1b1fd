import { create } from 'zustand';
import { DEFAULT_PREFERENCES, type Layout } from '../../shared/features/preferences/model';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { isPhone } from '../phone/form-factor';
import { withoutSession, withSession, withSessionAt, type Side } from './layout';

// Saving waits for the disk, and the terminal that has just been opened should not.
const SAVE_DELAY_MS = 100;

export type BackgroundTab = 'jobs' | 'runs' | 'schedules' | 'operations';

/** What covers the panels. */
export type Page =
  | { kind: 'agents' | 'tasks' | 'worktrees' }
  | { kind: 'task'; id: string }
  | { kind: 'changes'; sessionId: string }
  | { kind: 'background'; tab: BackgroundTab; id?: string };

interface StageState {
  layout: Layout;
  /** A workspace whose page covers the panels. */
  overview: string | null;
  page: Page;
  /** The grid of all sessions covers the panels. */
  grid: boolean;
  /** The focused panel has the stage to itself. */
  maximised: boolean;
  /** The session that is being dragged. */
  dragged: string | null;
  /** The session whose terminal is to take the keyboard next. */
  wantsKeyboard: string | null;
  /** Rises each time that something is asked to be shown, even what already is. */
  visits: number;
}

export const useStage = create<StageState>(() => ({
  layout: DEFAULT_PREFERENCES.layout,
  overview: null,
  page: { kind: 'agents' },
  grid: false,
  maximised: false,
  dragged: null,
  wantsKeyboard: null,
  visits: 0,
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

const visit = (changes: Partial<StageState>): void =>
  useStage.setState(({ visits }) => ({ ...changes, visits: visits + 1 }));

export function showSession(id: string, { beside = false } = {}): void {
  const width = beside ? (document.querySelector('.stage')?.clientWidth ?? Infinity) : Infinity;
  changeLayout((layout) => withSession(isPhone() ? DEFAULT_PREFERENCES.layout : layout, id, beside, width));
  // A touch keyboard would cover what was asked for.
  visit({ overview: null, grid: false, wantsKeyboard: isPhone() ? null : id });
}

export function placeSession(id: string, target: string, side: Side): void {
  changeLayout((layout) => withSessionAt(layout, id, target, side));
  useStage.setState({ maximised: false, dragged: null, wantsKeyboard: id });
}

export function toggleMaximised(): void {
  useStage.setState(({ maximised, layout }) => ({
    maximised: !maximised && layout.panels.length > 1,
    wantsKeyboard: layout.focused,
  }));
}

export function toggleGrid(): void {
  const { grid, layout } = useStage.getState();
  visit({ grid: !grid || isPhone(), overview: null, wantsKeyboard: grid ? layout.focused : null });
}

/** The session in the focused panel, unless something covers the panels. */
export function focusedSessionId({ overview, grid, layout }: StageState = useStage.getState()): string | null {
  return overview === null && !grid ? layout.focused : null;
}

export const keyboardTaken = (): void => useStage.setState({ wantsKeyboard: null });
export const showWorkspace = (id: string | null, page: Page = { kind: 'agents' }): void =>
  visit({ overview: id ?? '', page, grid: false });
export const showBackground = (tab: BackgroundTab, id?: string): void =>
  showWorkspace(null, { kind: 'background', tab, id });
export const markFocused = (id: string): void => changeLayout((layout) => ({ ...layout, focused: id }));
export const resizePanels = (shares: Partial<Pick<Layout, 'sizes' | 'heights'>>): void =>
  changeLayout((layout) => ({ ...layout, ...shares }));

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
  if (state.generation !== previous.generation && !isPhone())
    useStage.setState({ layout, wantsKeyboard: layout.focused });
  const { panels, focused } = useStage.getState().layout;
  for (const id of panels.filter((each) => !state.sessions[each]))
    closePanel(id, { passKeyboard: id !== focused && Boolean(document.activeElement?.closest('.xterm')) });
});
