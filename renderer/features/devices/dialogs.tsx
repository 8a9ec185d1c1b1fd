import type { ReactElement } from 'react';
import type { Device, PhoneAccess, Webhook } from '../../../shared/features/devices/model';
import { cockpit, useField, useFields } from '../../data';
import { confirmDanger, FormDialog, Switch, TextField } from '../../ui';
import { DeviceFields } from './DeviceFields';

export function NetworkDialog({ access }: { access: PhoneAccess }): ReactElement {
  const [draft, change] = useFields({
    ...{ address: access.address, port: String(access.port), publicUrl: access.publicUrl ?? '' },
    ...{ tlsCert: access.tlsCert ?? '', tlsKey: access.tlsKey ?? '' },
  });
  const field = (name: keyof typeof draft, label: string, placeholder?: string): ReactElement => (
    <TextField {...{ label, placeholder }} value={draft[name]} onChange={(value) => change({ [name]: value })} />
  );
  const run = (): Promise<unknown> => cockpit.call('phone.enable', { ...draft, port: Number(draft.port) });
  const label = access.enabled ? 'Save' : 'Save and turn on';
  return (
    <FormDialog title="How devices reach Wheelhouse" submit={{ label, run, disabled: !/^\d+$/.test(draft.port) }}>
      {field('publicUrl', 'Public URL', 'https://wheelhouse.example.net')}
      <p className="muted">
        Your HTTPS proxy or VPN name, or a tunnel’s end on another port. Devices must pair again when it changes.
      </p>
      <div className="two-columns">
        {field('address', 'Address')}
        {field('port', 'Port')}
        {field('tlsCert', 'Certificate file', '~/certs/fullchain.pem')}
        {field('tlsKey', 'Key file', '~/certs/key.pem')}
      </div>
      <p className="muted">Any address but loopback is open to other machines, and needs your certificate and key.</p>
    </FormDialog>
  );
}

export function DeviceDialog({ device: { id, name, approvalsOnly } }: { device: Device }): ReactElement {
  const [settings, setSettings] = useFields({ name, approvalsOnly });
  const run = (): Promise<unknown> => cockpit.call('device.update', { device: id, ...settings });
  return (
    <FormDialog title={`Edit ${name}`} submit={{ label: 'Save', run, disabled: !settings.name.trim() }}>
      <DeviceFields settings={settings} onChange={setSettings} />
    </FormDialog>
  );
}

export function WebhookDialog({ webhook }: { webhook: Webhook }): ReactElement {
  const [url, setUrl] = useField('url', '');
  const [details, setDetails] = useField<boolean>('details', webhook.details);
  const run = (): Promise<unknown> => cockpit.call('webhook.set', { url: url.trim() || undefined, details });
  return (
    <FormDialog title="Webhook" submit={{ label: 'Save', run, disabled: !url.trim() && webhook.origin === null }}>
      <TextField
        label="URL"
        placeholder={webhook.origin ? `Unchanged: ${webhook.origin}/…` : 'https://ntfy.sh/a-topic-nobody-can-guess'}
        value={url}
        onChange={setUrl}
      />
      <Switch label="Also send titles and the commands’ text" on={details} onChange={setDetails} />
      <p className="muted">Otherwise it says only how many requests wait. Whoever runs that server reads each post.</p>
    </FormDialog>
  );
}

export const confirmRevoke = ({ id, name }: Device): Promise<void> =>
  confirmDanger(
    `Revoke ${name}?`,
    'It is disconnected now, and must pair again to come back. The history keeps its name.',
    'Revoke',
    () => cockpit.call('device.revoke', { device: id }),
  );

export const confirmRemoveWebhook = (): Promise<void> =>
  confirmDanger('Remove the webhook?', 'Nothing more is posted, and its URL is deleted.', 'Remove', () =>
    cockpit.call('webhook.remove', {}),
  );
