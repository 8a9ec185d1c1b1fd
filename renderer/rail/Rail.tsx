import { Command, Plus, Search } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { Session } from '../../shared/features/sessions/model';
import type { Workspace } from '../../shared/features/workspaces/model';
import { useCockpit } from '../cockpit/store';
import { ResumeAllNotice } from '../conversations/resume';
import { HostGroup } from '../hosts/HostGroup';
import {
  ADD_FOLDER,
  ADD_HOST,
  ADOPT,
  BACKGROUND,
  FILTER_ID,
  NEW_SESSION,
  OPEN_PALETTE,
  OVERVIEW,
  SETTINGS,
  TASKS,
} from '../palette/app-actions';
import { openNewSession } from '../sessions/NewSessionDialog';
import { useStage } from '../stage/store';
import { IconButton } from '../ui/IconButton';
import { MenuButton } from '../ui/Menu';
import { attempt } from '../ui/Toasts';
import { moveFocusWithArrows } from '../ui/arrow-keys';
import { useShortcutLabel } from '../ui/shortcuts';
import { Branch } from '../workspaces/Branch';
import { workspaceActions } from '../workspaces/actions';
import { PAGE_SIZE, RailGroup } from './RailGroup';
import { groupSessions } from './groups';
import { useArchive } from './use-archive';
import './rail.css';

function WorkspaceGroup(props: { workspace: Workspace; sessions: Session[]; filtering: boolean }): ReactElement {
  const { workspace, ...group } = props;
  const selected = useStage((state) => state.overview === workspace.id);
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
          <MenuButton label={`Actions for ${workspace.name}`} actions={() => workspaceActions(workspace)} />
          <IconButton label={`New session in ${workspace.name}`} icon={Plus} run={start} />
        </>
      }
    />
  );
}

export function Rail(): ReactElement {
  const workspaces = useCockpit((state) => state.workspaces);
  const sessions = useCockpit((state) => state.sessions);
  const hosts = useCockpit((state) => state.hosts);
  const isDevice = useCockpit(({ status }) => Boolean(status?.device));
  const [filter, setFilter] = useState('');
  const groups = useMemo(
    () => groupSessions(Object.values(workspaces), Object.values(sessions), filter),
    [workspaces, sessions, filter],
  );
  const filtering = filter.trim() !== '';
  const [archivedShown, setArchivedShown] = useState(0);
  // One more than shows tells whether there are more.
  const archivedHere = useArchive(filter, Math.max(archivedShown, filtering ? PAGE_SIZE : 0) + 1);
  const archived = archivedHere + groups.archived.filter(({ host }) => host).length;
  const archivedCount = filtering ? groups.archived.length : archived;
  const workspacesOn = (host: string | undefined): ReactElement[] =>
    groups.workspaces
      .filter(({ workspace }) => workspace.host === host)
      .map((group) => <WorkspaceGroup key={group.workspace.id} {...group} filtering={filtering} />);
  const shownHosts = Object.values(hosts).filter(({ name }) => !filtering || workspacesOn(name).length > 0);
  const nothingShown = shownHosts.length + groups.workspaces.length + groups.homeless.length + archivedCount === 0;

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
          <IconButton {...ADOPT} />
          {!isDevice && <IconButton {...ADD_HOST} />}
          <IconButton {...ADD_FOLDER} />
          <IconButton {...NEW_SESSION} />
        </div>
      </div>
      <ResumeAllNotice />
      <div className="rail-list">
        {workspacesOn(undefined)}
        {shownHosts.map((host) => (
          <HostGroup key={host.name} host={host}>
            {workspacesOn(host.name)}
          </HostGroup>
        ))}
        {groups.homeless.length > 0 && (
          <RailGroup name="No workspace" sessions={groups.homeless} whenEmpty="" filtering={filtering} />
        )}
        {nothingShown && (
          <p className="rail-hint">
            {filtering ? 'Nothing matches. Esc clears the filter.' : 'Your workspaces and their sessions appear here.'}
          </p>
        )}
        {(filtering ? groups.archived.length > 0 : !nothingShown) && (
          <RailGroup
            name="Archived"
            aside={!filtering && <span className="branch">{archived}</span>}
            paged={{ total: archived, onNeeded: setArchivedShown }}
            sessions={groups.archived}
            whenEmpty="Archive a session from its menu."
            filtering={filtering}
            startsClosed
          />
        )}
      </div>
      <footer className="rail-footer">
        <button className="button quiet" title={useShortcutLabel('commands')} onClick={() => attempt(OPEN_PALETTE.run)}>
          <Command />
          Commands
        </button>
        <div className="panel-buttons">
          <IconButton {...TASKS} />
          <IconButton {...BACKGROUND} />
          <IconButton {...OVERVIEW} />
          <IconButton {...SETTINGS} />
        </div>
      </footer>
    </nav>
  );
}
