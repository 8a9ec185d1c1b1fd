import { FolderMinus, GitBranch, History, LayoutDashboard, ListPlus, Plus, SquareKanban, Target } from 'lucide-react';
import type { Workspace } from '../../shared/features/workspaces/model';
import { plural } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { openImport } from '../conversations/ImportDialog';
import { openNewSession } from '../sessions/NewSessionDialog';
import { showWorkspace } from '../stage/store';
import { openNewGoal, openNewTask } from '../tasks/NewTaskDialog';
import { FormDialog, openDialog } from '../ui/Dialog';
import type { Action } from '../ui/action';
import { Affected } from '../ui/confirm';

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

export function workspaceActions(workspace: Workspace): Action[] {
  return [
    { label: 'New session…', icon: Plus, run: () => openNewSession({ workspaceId: workspace.id }) },
    { label: 'Import past conversations…', icon: History, run: () => openImport(workspace) },
    { label: 'Overview', icon: LayoutDashboard, run: () => showWorkspace(workspace.id) },
    { label: 'Tasks', icon: SquareKanban, run: () => showWorkspace(workspace.id, { kind: 'tasks' }) },
    { label: 'New task…', icon: ListPlus, run: () => openNewTask(workspace) },
    { label: 'New goal…', icon: Target, run: () => openNewGoal(workspace) },
    { label: 'Worktrees', icon: GitBranch, run: () => showWorkspace(workspace.id, { kind: 'worktrees' }) },
    { label: 'Remove workspace…', icon: FolderMinus, run: () => confirmRemove(workspace) },
  ];
}
