import { Copy, Plug } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { Permission, PERMISSIONS } from '../../shared/contract/permissions';
import type { Integration } from '../../shared/features/integrations/model';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { useField } from '../drafts/use-fields';
import { Choices } from '../ui/Choices';
import { FormDialog, InfoDialog, openDialog } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import { ListRow } from '../ui/ListRow';
import { Select } from '../ui/Select';
import { linesOf, TextField } from '../ui/TextField';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';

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
  const workspaces = Object.values(useCockpit((state) => state.workspaces));
  const [name, setName] = useField('name', existing?.name ?? '');
  const [workspace, setWorkspace] = useState(workspaces[0]?.id ?? '');
  const [permissions, setPermissions] = useField<Permission[]>('permissions', existing?.permissions ?? []);
  const [profiles, setProfiles] = useField(
    'profiles',
    existing?.profiles.flatMap((grant) => grant.roots.map((root) => `${grant.name}=${root}`)).join('\n') ?? '',
  );
  async function run(): Promise<unknown> {
    const terms = { name, permissions, profiles: linesOf(profiles) };
    if (existing) return cockpit.call('integration.update', { integration: existing.id, ...terms });
    const { token } = await cockpit.call('integration.create', { workspace, ...terms });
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
      <Choices
        label="It may"
        choices={Permission.options.map((each) => [each, PERMISSIONS[each]])}
        chosen={permissions}
        onChange={setPermissions}
      />
      <TextField
        label="Launch profiles"
        placeholder={'One a line, with a folder to keep it to:\nclaude\ncodex=packages/api'}
        rows={3}
        value={profiles}
        onChange={setProfiles}
      />
    </FormDialog>
  );
}

async function edit(existing?: Integration): Promise<void> {
  const afterwards: ReactElement[] = [];
  await openDialog(<IntegrationDialog existing={existing} onToken={(dialog) => afterwards.push(dialog)} />, {
    owner: existing?.workspaceId ?? '',
    name: `integration ${existing?.id ?? '(new)'}`,
  });
  for (const dialog of afterwards) await openDialog(dialog);
}

function confirmRevoke({ id, name }: Integration): Promise<void> {
  const run = (): Promise<unknown> => cockpit.call('integration.revoke', { integration: id });
  return openDialog(
    <FormDialog title={`Revoke ${name}?`} submit={{ label: 'Revoke', danger: true, run }}>
      <p className="muted">Its token stops working for good, and its connections close. Its tasks and sessions stay.</p>
    </FormDialog>,
  );
}

const listIntegrations = (): Promise<Integration[]> => cockpit.call('integration.list', {});

/** Its dialogs take the place of the settings, which `comeBack` opens again. */
export function IntegrationSettings({ comeBack }: { comeBack: () => unknown }): ReactElement {
  const workspaces = useCockpit((state) => state.workspaces);
  const loaded = useLoaded(
    listIntegrations,
    useCockpit((state) => state.integrationsRevision),
  );
  const describe = ({ workspaceId, permissions }: Integration): string =>
    `${workspaces[workspaceId]?.name} · ${permissions.join(', ') || 'no permissions'}`;
  return (
    <>
      <p className="muted">
        An integration is another program, such as a ticket bot, with a token for one workspace. It can never accept a
        task, report on one or approve a request.
      </p>
      <WhenLoaded loaded={loaded} meanwhile="">
        {(all) =>
          all.some(({ revokedAt }) => revokedAt === null) && (
            <ul className="options" aria-label="Integrations">
              {all
                .filter(({ revokedAt }) => revokedAt === null)
                .map((each) => (
                  <ListRow
                    key={each.id}
                    icon={Plug}
                    title={each.name}
                    detail={describe(each)}
                    actions={{
                      'Edit…': () => edit(each).then(comeBack),
                      'Revoke…': () => confirmRevoke(each).then(comeBack),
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
          onClick={() => void edit().then(comeBack)}
        >
          New integration…
        </button>
      </div>
    </>
  );
}
