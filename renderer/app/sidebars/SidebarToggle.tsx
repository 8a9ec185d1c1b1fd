import { PanelLeftClose, PanelLeftOpen, PanelRightClose, PanelRightOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SidebarName } from '../../../shared/features/preferences/model';
import { useShortcutLabel } from '../../data';
import { useIsPhone } from '../../ui';
import { toggleSidebar, useSidebars } from './store';

const ICONS = {
  rail: { Collapse: PanelLeftClose, Expand: PanelLeftOpen },
  inbox: { Collapse: PanelRightClose, Expand: PanelRightOpen },
};

export function SidebarToggle({ name }: { name: SidebarName }): ReactElement | null {
  const verb = useSidebars((all) => (all[name].collapsed ? 'Expand' : 'Collapse'));
  const shortcut = useShortcutLabel(`toggle-${name}`);
  if (useIsPhone()) return null;
  const Icon = ICONS[name][verb];
  const label = `${verb} the ${name}`;
  return (
    <button
      type="button"
      className="icon-button"
      data-toggles={name}
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={() => toggleSidebar(name)}
    >
      <Icon />
    </button>
  );
}
