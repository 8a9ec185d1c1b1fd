import { Command, Plus, Search } from 'lucide-react';
import { useEffect, useMemo, type ReactElement } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { menu, runAction, SidebarToggle, Slot, Toolbar } from '../../app';
import { currentPage, useReplica, useRoute, useShortcutLabel } from '../../data';
import { Branch, showWorkspace } from '../../entities';
import { attempt, IconButton, MenuButton, moveFocusWithArrows } from '../../ui';
import { HostGroup } from './HostGroup';
import { openNewSession } from './NewSessionDialog';
import { RailGroup, type RailGroupProps } from './RailGroup';
import { groupSessions } from './groups';
import { NO_WORKSPACE, numberedIn, setAiming, setFilter, toggleGroup, useRail } from './rail-store';
import { useArchive } from './use-archive';
import './rail.css';

export const FILTER_ID = 'rail-filter';

type GroupState = Pick<RailGroupProps, 'filtering' | 'isCollapsed' | 'onToggle' | 'numbered'>;

function WorkspaceGroup(props: GroupState & { workspace: Workspace; sessions: Session[] }): ReactElement {
  const { workspace, ...group } = props;
  const selected = useRoute((state) => currentPage(state)?.workspaceId === workspace.id);
  const start = (): Promise<void> => openNewSession({ workspaceId: workspace.id });
  return (
    <RailGroup
      {...group}
      name={workspace.name}
      selected={selected}
      onShow={() => showWorkspace(workspace.id)}
      aside={<Branch name={workspace.branch} />}
      whenEmpty={<button onClick={() => attempt(start)}>Start a session…</button>}
      buttons={
        <>
          <MenuButton label={`Actions for ${workspace.name}`} actions={() => menu('workspace', workspace)} />
          <IconButton label={`New session in ${workspace.name}`} icon={Plus} run={start} />
        </>
      }
    />
  );
}

/** React's own events would miss the pointer leaving by way of a row's menu, which is a portal. */
function followPointer(rail: HTMLElement): () => void {
  const listening = new AbortController();
  rail.addEventListener('pointerenter', () => setAiming({ pointerInside: true }), { signal: listening.signal });
  rail.addEventListener('pointerleave', () => setAiming({ pointerInside: false }), { signal: listening.signal });
  return () => {
    listening.abort();
    setAiming({ pointerInside: false });
  };
}

export function Rail(): ReactElement {
  const workspaces = useReplica((state) => state.workspaces);
  const sessions = useReplica((state) => state.sessions);
  const hosts = useReplica((state) => state.hosts);

  const rail = useRail();
  const { filter, folded, heldOrder } = rail;
  const groups = useMemo(
    () => groupSessions({ workspaces, sessions }, filter, heldOrder),
    [workspaces, sessions, filter, heldOrder],
  );
  const numbered = rail.showsNumbers ? numberedIn(groups, hosts, rail) : [];
  // Out of sight, a filter must not go on deciding which rows the number keys open.
  useEffect(() => () => setFilter(''), []);
  const filtering = filter.trim() !== '';
  const stateOf = (key: string): GroupState => ({
    filtering,
    numbered,
    isCollapsed: folded[key] ?? false,
    onToggle: () => toggleGroup(key),
  });
  const archive = useArchive(filter, filtering || !folded.archive);
  const archived = archive.total + groups.archived.filter(({ host }) => host).length;
  const archivedCount = filtering ? groups.archived.length : archived;
  const workspacesOn = (host: string | undefined): ReactElement[] =>
    groups.workspaces
      .filter(({ workspace }) => workspace.host === host)
      .map((group) => <WorkspaceGroup key={group.workspace.id} {...group} {...stateOf(group.workspace.id)} />);
  const shownHosts = Object.values(hosts).filter(({ name }) => !filtering || workspacesOn(name).length > 0);
  const nothingShown =
    shownHosts.length + groups.workspaces.length + groups.withoutWorkspace.length + archivedCount === 0;

  return (
    <nav
      ref={followPointer}
      className="rail"
      aria-label="Sessions"
      onKeyDown={(event) => moveFocusWithArrows(event, 'input, .rail-target')}
    >
      <div className="bar">
        <label className="rail-filter">
          <Search />
          <input
            id={FILTER_ID}
            aria-label="Filter sessions"
            placeholder="Filter"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            onKeyDown={(event) => event.key === 'Escape' && setFilter('')}
          />
        </label>
        <div className="panel-buttons">
          <Toolbar name="rail.header" />
        </div>
      </div>
      <Slot name="rail.notices" />
      <div className="scrolls">
        <div className="rail-list">
          {workspacesOn(undefined)}
          {shownHosts.map((host) => (
            <HostGroup key={host.name} host={host}>
              {workspacesOn(host.name)}
            </HostGroup>
          ))}
          {groups.withoutWorkspace.length > 0 && (
            <RailGroup name="No workspace" sessions={groups.withoutWorkspace} {...stateOf(NO_WORKSPACE)} />
          )}
          {nothingShown && (
            <p className="rail-hint">
              {filtering
                ? 'Nothing matches. Esc clears the filter.'
                : 'Your workspaces and their sessions appear here.'}
            </p>
          )}
          {(filtering ? groups.archived.length > 0 : !nothingShown) && (
            <RailGroup
              name="Archived"
              aside={!filtering && <span className="branch">{archived}</span>}
              onEndReached={archive.fetchMore}
              sessions={groups.archived}
              whenEmpty={archived === 0 && 'Archive a session from its menu.'}
              {...stateOf('archive')}
            />
          )}
        </div>
      </div>
      <footer className="rail-footer">
        <SidebarToggle name="rail" />
        <button
          className="button quiet"
          aria-label="Commands"
          title={useShortcutLabel('commands')}
          onClick={() => runAction('commands')}
        >
          <Command />
          <span>Commands</span>
        </button>
        <div className="panel-buttons push-right">
          <Toolbar name="rail.footer" />
        </div>
      </footer>
    </nav>
  );
}
