import { useState, type ReactElement } from 'react';
import type { WorkspaceId } from '../../../shared/contract/ids';
import type { Task } from '../../../shared/features/tasks/model';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { cockpit, openForm, useField, useFields, useReplica } from '../../data';
import { AgentHealth, useLaunchable } from '../../entities';
import { FormDialog, linesOf, MultiSelect, Select, TextField } from '../../ui';
import { useMembers } from './members';
import { showTask } from './page';

type Description = Pick<Task, 'title' | 'spec' | 'constraints' | 'criteria'>;
const BLANK: Description = { title: '', spec: '', constraints: [], criteria: [] };

export function useTaskFields(initial: Description = BLANK): {
  description: Description;
  isComplete: boolean;
  fields: ReactElement;
} {
  const [title, setTitle] = useField('title', initial.title);
  const [spec, setSpec] = useField('spec', initial.spec);
  const lines = { constraints: initial.constraints.join('\n'), criteria: initial.criteria.join('\n') };
  const [typed, change] = useFields(lines);
  const list = (name: 'constraints' | 'criteria', label: string): ReactElement => (
    <TextField
      label={label}
      placeholder="One per line"
      rows={2}
      value={typed[name]}
      onChange={(text) => change({ [name]: text })}
    />
  );
  const items = (name: 'constraints' | 'criteria'): string[] =>
    typed[name] === lines[name] ? initial[name] : linesOf(typed[name]);
  return {
    description: { title, spec, constraints: items('constraints'), criteria: items('criteria') },
    isComplete: Boolean(title.trim() && spec.trim()),
    fields: (
      <>
        <TextField label="Title" value={title} onChange={setTitle} />
        <TextField label="What is to be done" rows={5} value={spec} onChange={setSpec} />
        <div className="two-columns">
          {list('constraints', 'Constraints')}
          {list('criteria', 'Acceptance criteria')}
        </div>
      </>
    ),
  };
}

type Links = Pick<Task, 'purpose' | 'coordinatorId' | 'dependencies'>;

export function useLinks(
  workspaceId: WorkspaceId | null,
  initial: Links & { id?: string },
): { links: Links; fields: ReactElement } {
  const [purpose, setPurpose] = useState(initial.purpose);
  const [coordinatorId, setCoordinatorId] = useState(initial.coordinatorId ?? '');
  const [dependencies, setDependencies] = useState(initial.dependencies);
  const members = useMembers(workspaceId);
  const others = Object.values(useReplica((state) => state.tasks)).filter(
    (task) =>
      task.workspaceId === workspaceId &&
      task.id !== initial.id &&
      (dependencies.includes(task.id) || (task.status === 'open' && task.purpose === 'work' && !task.step)),
  );
  const standsAlone = purpose === 'automation';
  return {
    links: {
      purpose,
      coordinatorId: standsAlone ? null : coordinatorId || null,
      dependencies: standsAlone ? [] : dependencies,
    },
    fields: (
      <>
        <div className="two-columns">
          <Select
            label="Purpose"
            value={purpose}
            onChange={setPurpose}
            choices={[
              ['work', 'Work that you accept'],
              ['automation', 'Automation record'],
            ]}
          />
          {!standsAlone && (
            <Select
              label="Coordinator"
              value={coordinatorId}
              onChange={setCoordinatorId}
              choices={[['', 'None'], ...members]}
            />
          )}
        </div>
        {!standsAlone && others.length > 0 && (
          <MultiSelect
            label="Depends on"
            choices={others.map(({ id, ref, title }) => [id, `${ref} ${title}`])}
            chosen={dependencies}
            onChange={setDependencies}
          />
        )}
      </>
    ),
  };
}

function NewTaskDialog({ workspace, parent }: { workspace: Workspace; parent?: Task }): ReactElement {
  const { description, isComplete, fields } = useTaskFields();
  const { links, fields: linkFields } = useLinks(workspace.id, {
    id: parent?.id,
    purpose: 'work',
    coordinatorId: parent?.coordinatorId ?? null,
    dependencies: [],
  });
  const { coordinatorId, ...rest } = links;
  const run = async (): Promise<void> =>
    showTask(
      await cockpit.at(workspace.host).call('task.create', {
        ...description,
        ...rest,
        cwd: workspace.path,
        parent: parent?.id,
        coordinator: coordinatorId ?? undefined,
      }),
    );
  return (
    <FormDialog
      title={parent ? `New task within ${parent.ref}` : `New task in ${workspace.name}`}
      submit={{ label: 'Create', run, disabled: !isComplete }}
    >
      {fields}
      {linkFields}
    </FormDialog>
  );
}

function NewGoalDialog({ workspace }: { workspace: Workspace }): ReactElement {
  const { description, isComplete, fields } = useTaskFields();
  const launchable = useLaunchable(workspace.host);
  const members = useMembers(workspace.id);
  const [chosenLead, setLead] = useState<string>();
  const lead = chosenLead ?? launchable[0]?.[0] ?? '';
  const [profiles, setProfiles] = useState(workspace.profiles);
  const [parallel, setParallel] = useState('4');
  async function run(): Promise<void> {
    await cockpit.call('workspace.configure', { workspace: workspace.id, profiles });
    const who = members.some(([id]) => id === lead) ? { coordinator: lead } : { agent: lead };
    showTask(
      await cockpit
        .at(workspace.host)
        .call('goal.create', { ...description, ...who, cwd: workspace.path, parallel: Number(parallel) }),
    );
  }
  return (
    <FormDialog
      title={`New goal in ${workspace.name}`}
      submit={{ label: 'Start', busyLabel: 'Starting…', run, disabled: !isComplete || profiles.length === 0 }}
    >
      {fields}
      <div className="two-columns">
        <Select
          label="Coordinator"
          value={lead}
          onChange={setLead}
          choices={[...launchable.map(([name, label]): [string, string] => [name, `A new ${label}`]), ...members]}
        />
        <Select
          label="Steps at a time"
          value={parallel}
          onChange={setParallel}
          choices={['1', '2', '4', '8', '16'].map((count) => [count, count])}
        />
      </div>
      <MultiSelect
        label="What this workspace’s goals may start without asking (at least one)"
        choices={launchable}
        chosen={profiles}
        onChange={setProfiles}
      />
      <AgentHealth names={[lead, ...profiles]} host={workspace.host} />
    </FormDialog>
  );
}

export const openNewTask = (workspace: Workspace, parent?: Task): Promise<void> =>
  openForm(<NewTaskDialog workspace={workspace} parent={parent} />, {
    owner: parent?.id ?? workspace.id,
    name: 'new task',
  });
export const openNewGoal = (workspace: Workspace): Promise<void> =>
  openForm(<NewGoalDialog workspace={workspace} />, { owner: workspace.id, name: 'new goal' });
