import { flushSync } from 'react-dom';
import { create } from 'zustand';
import {
  DEFAULT_PREFERENCES,
  SIDEBAR_WIDTHS,
  type Preferences,
  type SidebarName,
} from '../../../shared/features/preferences/model';
import { cockpit, currentPage, useReplica } from '../../data';
import { isPhone } from '../../ui';
import { showPanels, useStage } from '../stage/store';

export const useSidebars = create<Preferences['sidebars']>(() => DEFAULT_PREFERENCES.sidebars);

export const saveSidebars = (): void => cockpit.notify('preferences.set', { sidebars: useSidebars.getState() });

/** Not saved, since a drag calls it for every move. */
export function resizeSidebar(name: SidebarName, wanted: number): void {
  const { least, most } = SIDEBAR_WIDTHS[name];
  useSidebars.setState({ [name]: { width: Math.round(Math.min(Math.max(wanted, least), most)), collapsed: false } });
}

function setCollapsed(name: SidebarName, collapsed: boolean): void {
  if (isPhone() || useSidebars.getState()[name].collapsed === collapsed) return;
  // Drawn at once, so that the caller can focus something in it.
  flushSync(() => useSidebars.setState((all) => ({ [name]: { ...all[name], collapsed } })));
  saveSidebars();
}

export const expandSidebar = (name: SidebarName): void => setCollapsed(name, false);

export function toggleSidebar(name: SidebarName): void {
  setCollapsed(name, !useSidebars.getState()[name].collapsed);
  if (isPhone() || document.activeElement !== document.body) return;
  // What had the keyboard is gone.
  if (useStage.getState().layout.focused && !currentPage()) showPanels();
  else document.querySelector<HTMLElement>(`[data-toggles="${name}"]`)?.focus();
}

// As the layout, they are taken once per connection, so that two windows do not rearrange each other.
useReplica.subscribe(({ status, preferences }, previous) => {
  if (status !== previous.status) useSidebars.setState(preferences.sidebars);
});
