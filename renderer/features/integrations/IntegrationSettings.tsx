import { Copy, Plug } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { Permission, PERMISSIONS } from '../../../shared/contract/permissions';
import type { Integration } from '../../../shared/features/integrations/model';
import type { SettingsProps } from '../../app';
import { cockpit, onEvents, openForm, useCommand, useField, useReplica } from '../../data';
import {
  confirmDanger,
  FormDialog,
  IconButton,
  InfoDialog,
  linesOf,
  ListRow,
  MultiSelect,
  openDialog,
  Select,
  TextField,
  WhenLoaded,
} from '../../ui';

function TokenDialog({ name, token }: { name: string; token: string }): ReactElement {
  return (
    <InfoDialog title={`The token of ${name}`}>
      <p className="muted">
        Copy it now: Wheelhouse keeps only its hash. The program gives it as WHEELHOUSE_TOKEN, or in its hello.
      </p>
      <div className="inline-form">
        <input className="input" aria-label="Token" readOnly value={token} onFocus={({ target }) => target.select()} />
        <IconButton label="Copy the token" icon={Copy} run={() => navigator.clipboard.writeText(token)} />
      </div>
    </InfoDialog>
  );
}

function IntegrationDialog({
  existing,
  onToken,
}: {
  existing?: Integration;
  onToken: (dialog: ReactElement) => void;
}): ReactElement {
  const workspaces = Object.values(useReplica((state) => state.workspaces));
  const [name, setName] = useField('name', existing?.name ?? '');
  const [workspace, setWorkspace] = useState(workspaces[0]?.id ?? '');
  const [permissions, setPermissions] = useField<Permission[]>('permissions', existing?.permissions ?? []);
  const [profiles, setProfiles] = useField(
    'profiles',
    existing?.profiles.flatMap((grant) => grant.roots.map((root) => `${grant.name}=${root}`)).join('\n') ?? '',
  );
  async function run(): Promise<unknown> {
    const settings = { name, permissions, profiles: linesOf(profiles) };
    if (existing) return cockpit.call('integration.update', { integration: existing.id, ...settings });
    const { token } = await cockpit.call('integration.create', { workspace, ...settings });
    return onToken(<TokenDialog name={name} token={token ?? ''} />);
  }
  return (
    <FormDialog
      title={existing ? `Edit ${existing.name}` : 'New integration'}
      submit={{ label: existing ? 'Save' : 'Create', run, disabled: !name.trim() }}
    >
      <div className={existing ? '' : 'two-columns'}>
        <TextField label="Name" value={name} onChange={setName} />
        {!existing && (
          <Select
            label="Workspace"
            value={workspace}
            onChange={setWorkspace}
            choices={workspaces.map(({ id, name: text }) => [id, text])}
          />
        )}
      </div>
      <MultiSelect
        label="It may"
        choices={Permission.options.map((each) => [each, PERMISSIONS[each]])}
        chosen={permissions}
        onChange={setPermissions}
      />
      <TextField
        label="Launch profiles"
        placeholder={'One per line. Add a folder to limit it to that:\nclaude\ncodex=packages/api'}
        rows={3}
        value={profiles}
        onChange={setProfiles}
      />
    </FormDialog>
  );
}

async function edit(existing?: Integration): Promise<void> {
  const afterwards: ReactElement[] = [];
  await openForm(<IntegrationDialog existing={existing} onToken={(dialog) => afterwards.push(dialog)} />, {
    owner: existing?.workspaceId ?? '',
    name: `integration ${existing?.id ?? '(new)'}`,
  });
  for (const dialog of afterwards) await openDialog(dialog);
}

const confirmRevoke = ({ id, name }: Integration): Promise<void> =>
  confirmDanger(
    `Revoke ${name}?`,
    'Its token stops working for good, and its connections close. Its tasks and sessions stay.',
    'Revoke',
    () => cockpit.call('integration.revoke', { integration: id }),
  );

export default function IntegrationSettings({ reopen }: SettingsProps): ReactElement {
  const workspaces = useReplica((state) => state.workspaces);
  const loaded = useCommand(
    'integration.list',
    {},
    {
      staleAfter: onEvents('integrations.changed'),
      select: (all) => all.filter(({ revokedAt }) => revokedAt === null),
    },
  );
  const describe = ({ workspaceId, permissions }: Integration): string =>
    `${workspaces[workspaceId]?.name} · ${permissions.join(', ') || 'no permissions'}`;
  return (
    <>
      <p className="muted">
        An integration is another program, such as a ticket bot, with a token for one workspace. It can never accept a
        task, report on one or approve a request.
      </p>
      <WhenLoaded query={loaded}>
        {(all) =>
          all.length > 0 && (
            <ul className="options" aria-label="Integrations">
              {all.map((each) => (
                <ListRow
                  key={each.id}
                  icon={Plug}
                  title={each.name}
                  detail={describe(each)}
                  actions={{
                    'Edit…': () => edit(each).then(reopen),
                    'Revoke…': () => confirmRevoke(each).then(reopen),
                  }}
                />
              ))}
            </ul>
          )
        }
      </WhenLoaded>
      <div>
        <button
          className="button"
          disabled={Object.keys(workspaces).length === 0}
          onClick={() => void edit().then(reopen)}
        >
          New integration…
        </button>
      </div>
    </>
  );
}
