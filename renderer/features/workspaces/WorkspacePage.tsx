import { Tabs } from 'radix-ui';
import { Suspense, type ReactElement } from 'react';
import { lookUp, Panels, registry, useStage, type WorkspaceTab } from '../../app';
import { useReplica } from '../../data';
import { Branch, displayPath, HostLabel, showWorkspace } from '../../entities';
import { TabList } from '../../ui';
import { Welcome } from './Welcome';
import './workspaces.css';

export const tabOf = ({ tab = 'agents' }: { tab?: string }): WorkspaceTab => lookUp(registry().workspaceTabs, tab);

export function WorkspacePage({ id = '', tab = 'agents' }: { id?: string; tab?: string }): ReactElement {
  const hasPanels = useStage((state) => state.layout.panels.length > 0);
  const workspace = useReplica(
    ({ workspaces }) => workspaces[id] ?? (hasPanels ? undefined : Object.values(workspaces)[0]),
  );
  if (!workspace) return hasPanels ? <Panels /> : <Welcome />;
  const { View } = tabOf({ tab });
  return (
    <Tabs.Root asChild value={tab} onValueChange={(next) => showWorkspace(workspace.id, next)}>
      <section className="page workspace-page" aria-label={`Workspace ${workspace.name}`}>
        <header>
          <h1>{workspace.name}</h1>
          <p className="muted">
            <HostLabel host={workspace.host} />
            <span>{displayPath(workspace.path, workspace.host)}</span>
            <Branch name={workspace.branch} />
          </p>
        </header>
        <TabList label="Workspace" tabs={[...registry().workspaceTabs].map(([name, { label }]) => [name, label])} />
        <Tabs.Content value={tab} className="workspace-tab" tabIndex={-1}>
          <Suspense>
            <View key={workspace.id} workspace={workspace} />
          </Suspense>
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}
