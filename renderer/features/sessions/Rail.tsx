import { Command, Plus, Search } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { menu, runAction, Slot, Toolbar } from '../../app';
import { currentPage, useReplica, useRoute, useShortcutLabel } from '../../data';
import { Branch } from '../../entities';
import { attempt, IconButton, MenuButton, moveFocusWithArrows } from '../../ui';
import { HostGroup } from './HostGroup';
import { openNewSession } from './NewSessionDialog';
import { RailGroup, type RailGroupProps } from './RailGroup';
import { groupSessions } from './groups';
import { useArchive } from './use-archive';
import './rail.css';

export const FILTER_ID = 'rail-filter';

type GroupState = Pick<RailGroupProps, 'filtering' | 'isCollapsed' | 'onToggle'>;

function WorkspaceGroup(props: GroupState & { workspace: Workspace; sessions: Session[] }): ReactElement {
  const { workspace, ...group } = props;
  const selected = useRoute((state) => currentPage(state)?.workspaceId === workspace.id);
  const start = (): Promise<void> => openNewSession({ workspaceId: workspace.id });
  return (
    <RailGroup
      {...group}
      name={workspace.name}
      selected={selected}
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

export function Rail(): ReactElement {
  const workspaces = useReplica((state) => state.workspaces);
  const sessions = useReplica((state) => state.sessions);
  const hosts = useReplica((state) => state.hosts);

  const [filter, setFilter] = useState('');
  const groups = useMemo(
    () => groupSessions(Object.values(workspaces), Object.values(sessions), filter),
    [workspaces, sessions, filter],
  );
  const filtering = filter.trim() !== '';
  const [collapsed, setCollapsed] = useState<Record<string, boolean>>({ archive: true });
  const stateOf = (key: string): GroupState => ({
    filtering,
    isCollapsed: collapsed[key] ?? false,
    onToggle: () => setCollapsed({ ...collapsed, [key]: !collapsed[key] }),
  });
  const archive = useArchive(filter, filtering || !collapsed.archive);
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
            <RailGroup name="No workspace" sessions={groups.withoutWorkspace} {...stateOf('no workspace')} />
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
        <button className="button quiet" title={useShortcutLabel('commands')} onClick={() => runAction('commands')}>
          <Command />
          Commands
        </button>
        <div className="panel-buttons">
          <Toolbar name="rail.footer" />
        </div>
      </footer>
    </nav>
  );
}
