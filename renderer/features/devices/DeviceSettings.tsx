import { BellRing, Network, Smartphone } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Device, PhoneAccess, Webhook } from '../../../shared/features/devices/model';
import type { SettingsProps } from '../../app';
import { cockpit, onEvents, openForm, useFetched, useReplica } from '../../data';
import { attempt, dateAndTime, ListRow, Section, showToast, WhenLoaded } from '../../ui';
import { pairDevice } from './PairDialog';
import { confirmRemoveWebhook, confirmRevoke, DeviceDialog, NetworkDialog, WebhookDialog } from './dialogs';

const edit = (dialog: ReactElement, name: string): Promise<void> => openForm(dialog, { owner: '', name });

function AccessRow({ access, reopen }: { access: PhoneAccess } & SettingsProps): ReactElement {
  const { enabled, url, problem, address, publicUrl } = access;
  const reach = address === '127.0.0.1' && !publicUrl ? ', through an SSH tunnel. For a proxy, set its URL' : '';
  const enable = (): Promise<unknown> => cockpit.call('phone.enable', {});
  const detail = enabled ? `Devices open ${url}${reach}.` : 'No device can connect.';
  return (
    <ListRow
      icon={Network}
      title={`Phone access is ${problem ? 'not working' : enabled ? 'on' : 'off'}`}
      detail={problem ? <span className="error">{problem}</span> : detail}
      actions={{
        'Network…': () => edit(<NetworkDialog access={access} />, 'network').then(reopen),
        ...(problem && { Retry: enable }),
        ...(enabled ? { 'Turn off': () => cockpit.call('phone.disable', {}) } : { 'Turn on': enable }),
      }}
    />
  );
}

function DeviceRow({ device, reopen }: { device: Device } & SettingsProps): ReactElement {
  const { name, approvalsOnly, connected, lastSeenAt } = device;

  return (
    <ListRow
      icon={Smartphone}
      title={name}
      detail={`${approvalsOnly ? 'Approvals only' : 'Everything'} · ${connected ? 'connected' : `last seen ${dateAndTime(lastSeenAt)}`}`}
      actions={{
        'Edit…': () => edit(<DeviceDialog device={device} />, `device ${device.id}`).then(reopen),
        'Revoke…': () => confirmRevoke(device).then(reopen),
      }}
    />
  );
}

function WebhookRow({ webhook, reopen }: { webhook: Webhook } & SettingsProps): ReactElement {
  const { origin, details, lastError } = webhook;
  const change = (): unknown => edit(<WebhookDialog webhook={webhook} />, 'webhook').then(reopen);
  if (origin === null) {
    const detail = 'Post to an ntfy topic or another URL.';
    return <ListRow icon={BellRing} title="No webhook" detail={detail} actions={{ 'Set up…': change }} />;
  }
  const sends = details ? 'With the commands’ text' : 'Only the number of items';
  return (
    <ListRow
      icon={BellRing}
      title={new URL(origin).host}
      detail={lastError ? <span className="error">The last post failed: {lastError}</span> : sends}
      actions={{
        'Send a test': () => cockpit.call('webhook.test', {}).then(() => showToast('note', 'The test was sent.')),
        'Edit…': change,
        'Remove…': () => confirmRemoveWebhook().then(reopen),
      }}
    />
  );
}

function Settings({ reopen }: SettingsProps): ReactElement {
  // The snapshot leaves these out, since paired devices get it too.
  const query = useFetched(
    ['phone'],
    () =>
      Promise.all([cockpit.call('phone.show', {}), cockpit.call('device.list', {}), cockpit.call('webhook.show', {})]),
    { staleAfter: onEvents('phone.changed') },
  );
  return (
    <WhenLoaded query={query}>
      {([access, devices, webhook]) => (
        <>
          <ul className="options">
            <AccessRow access={access} reopen={reopen} />
          </ul>
          <Section title="Paired devices">
            {devices.length === 0 ? (
              <p className="muted">{access.url ? 'Pair' : 'Turn access on, then pair'} a phone to answer from it.</p>
            ) : (
              <ul className="options">
                {devices.map((device) => (
                  <DeviceRow key={device.id} device={device} reopen={reopen} />
                ))}
              </ul>
            )}
            <div>
              <button
                className="button"
                disabled={!access.url}
                onClick={() => attempt(() => pairDevice().then(reopen))}
              >
                Pair a device…
              </button>
            </div>
          </Section>
          <Section title="When something waits">
            <ul className="options">
              <WebhookRow webhook={webhook} reopen={reopen} />
            </ul>
          </Section>
        </>
      )}
    </WhenLoaded>
  );
}

export default function DeviceSettings({ reopen }: SettingsProps): ReactElement {
  const device = useReplica((state) => state.status?.device);
  if (!device) return <Settings reopen={reopen} />;
  return (
    <p className="muted">
      This device is paired as <strong>{device.name}</strong>. Devices, the network and the webhook are set on the
      computer that runs Wheelhouse.
    </p>
  );
}
