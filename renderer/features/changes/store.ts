import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { SessionId } from '../../../shared/contract/ids';
import { parsePanel } from '../../../shared/features/preferences/panels';
import { placePanel, showPanel, showSession, useStage } from '../../app';
import { isPhone } from '../../ui';

/** Two panels need this much, or a diff would wrap on every line. */
const BESIDE_WIDTH = 900;

/** `latest` is the last turn that changed a file. */
export type Scope = 'branch' | 'uncommitted' | 'latest' | `turn ${string}`;

export const useScopes = create<Record<SessionId, Scope>>(() => ({}));
export const setScope = (id: SessionId, scope: Scope): void => useScopes.setState({ [id]: scope });

/** It depends on the screen, so each device keeps its own. */
export const useDiffLayout = create<{ isSplit: boolean }>()(
  persist((): { isSplit: boolean } => ({ isSplit: false }), { name: 'diff-layout' }),
);

export const changesPanel = (id: SessionId): string => `changes/${id}`;

/** Beside the session where there is room, and else in its place. It replaces another session's changes. */
export function showChanges(id: SessionId, scope?: Scope): void {
  if (scope) setScope(id, scope);
  const panel = changesPanel(id);
  const { panels } = useStage.getState().layout;
  if (panels.includes(panel) || isPhone()) return showPanel(panel);
  const other = panels.find((each) => parsePanel(each).kind === 'changes');
  if (other) placePanel(panel, other, 'instead');
  else showSession(id);
  const width = document.querySelector('main')?.clientWidth ?? 0;
  showPanel(panel, { beside: width >= BESIDE_WIDTH });
}
