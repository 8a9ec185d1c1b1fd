import { FolderMinus, FolderPlus, LayoutDashboard } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { plural } from '../../../shared/lib/text';
import { globalAction, page, type Feature } from '../../app';
import { cockpit } from '../../data';
import { addFolderOn, pickFolders, showWorkspace, workspacePage } from '../../entities';
import { Affected, FormDialog, openDialog, useOnWindowFocus } from '../../ui';
import { DropZone } from './DropZone';
import { tabOf, WorkspacePage } from './WorkspacePage';

async function confirmRemove({ id, name }: Workspace): Promise<void> {
  const { schedules, integrations } = await cockpit.call('workspace.show', { workspace: id });
  const run = (): Promise<unknown> => cockpit.call('workspace.remove', { workspace: id });
  return openDialog(
    <FormDialog title={`Remove “${name}”?`} submit={{ label: 'Remove workspace', run }}>
      <p className="muted">
        Its files are not touched. Its sessions stay, and return to it if you add the folder again.
      </p>
      <Affected heading={`This pauses ${plural(schedules.length, 'schedule')}:`} items={schedules} />
      <Affected heading={`This revokes ${plural(integrations.length, 'integration')} for good:`} items={integrations} />
    </FormDialog>,
  );
}

// Listing reads the branches again, which a watch misses when a whole folder is replaced.
const rereadBranches = (): void => cockpit.notify('workspace.list', {});

function OnDesktop(): ReactElement {
  useOnWindowFocus(rereadBranches);
  return <DropZone />;
}

export const workspaces: Feature = {
  pages: [
    page(
      workspacePage,
      (params) => (params.tab && params.tab !== 'agents' ? tabOf(params).label : 'Workspace'),
      (params) => <WorkspacePage {...params} />,
    ),
  ],
  actions: { 'add-folder': { icon: FolderPlus, run: pickFolders } },
  menus: {
    'rail.header': () => [globalAction('add-folder')],
    workspace: (workspace) => [
      { label: 'Overview', icon: LayoutDashboard, run: () => showWorkspace(workspace.id) },
      { label: 'Remove workspace…', icon: FolderMinus, place: 'last', run: () => confirmRemove(workspace) },
    ],
    host: ({ name, state }) => [
      state === 'connected' && {
        label: `Add a folder on ${name}…`,
        icon: FolderPlus,
        place: 'first',
        run: () => addFolderOn(name),
      },
    ],
  },
  slots: { desktop: OnDesktop },
};
