import { Inbox as InboxIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { SIDEBAR_WIDTHS, type SidebarName } from '../../../shared/features/preferences/model';
import { useReplica } from '../../data';
import { Boundary } from '../../ui';
import { AppMenuButton } from '../inbox/AppMenuButton';
import { useWaitingCount } from '../inbox/store';
import { Toolbar } from '../registry/Slot';
import { SidebarEdge } from '../sidebars/SidebarEdge';
import { SidebarToggle } from '../sidebars/SidebarToggle';
import { toggleSidebar, useSidebars } from '../sidebars/store';

const CollapsedRail = (): ReactElement => (
  <nav className="strip" aria-label="Sessions">
    <div className="strip-actions">
      <Toolbar name="rail.header" />
    </div>
    <span className="strip-gap" />
    <Toolbar name="rail.footer" />
    <SidebarToggle name="rail" />
  </nav>
);

function CollapsedInbox(): ReactElement {
  const waiting = useWaitingCount();
  const label = waiting > 0 ? `${waiting} waiting` : 'Nothing is waiting';
  return (
    <aside className="strip" aria-label="Inbox">
      <SidebarToggle name="inbox" />
      <AppMenuButton />
      <button className="strip-count" aria-label={label} title={label} onClick={() => toggleSidebar('inbox')}>
        <InboxIcon />
        <span aria-live="polite">{waiting > 0 && <span className="count">{waiting > 99 ? '99+' : waiting}</span>}</span>
      </button>
    </aside>
  );
}

function Sidebar({ name, children }: { name: SidebarName; children: ReactNode }): ReactElement {
  const collapsed = useSidebars((all) => all[name].collapsed);
  const strip = name === 'rail' ? <CollapsedRail /> : <CollapsedInbox />;
  return (
    <div className="sidebar" data-name={name}>
      <Boundary name={`The ${name}`}>{collapsed ? strip : children}</Boundary>
      {!collapsed && <SidebarEdge name={name} />}
    </div>
  );
}

/** The desktop's three parts. They come as elements, so that a drag draws none of them again. */
export function Columns({ rail, stage, inbox }: Record<SidebarName | 'stage', ReactNode>): ReactElement {
  const sidebars = useSidebars();
  const isStarting = useReplica((state) => state.isStarting);
  const track = (name: SidebarName): string =>
    sidebars[name].collapsed
      ? 'var(--bar-height)'
      : `minmax(${SIDEBAR_WIDTHS[name].least}px, ${sidebars[name].width}px)`;
  return (
    <div
      className="cockpit"
      style={{ gridTemplateColumns: `${track('rail')} minmax(var(--least-stage), 1fr) ${track('inbox')}` }}
    >
      <Sidebar name="rail">{rail}</Sidebar>
      {stage}
      <Sidebar name="inbox">{inbox}</Sidebar>
      {isStarting && (
        <p className="floating starting" role="status">
          Checking sessions…
        </p>
      )}
    </div>
  );
}
