import { BellRing, Network, Smartphone } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Device, PhoneAccess, Webhook } from '../../shared/features/devices/model';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { Section } from '../settings/Section';
import { openDialog } from '../ui/Dialog';
import { ListRow } from '../ui/ListRow';
import { showToast } from '../ui/Toasts';
import { WhenLoaded } from '../ui/use-loaded';
import { pairDevice } from './PairDialog';
import { DeviceDialog, NetworkDialog, RemoveWebhookDialog, RevokeDialog, WebhookDialog } from './settings-dialogs';
import { usePhoneState } from './use-phone-state';

/** Makes the action that shows a dialog in place of the settings. */
type Opens = (dialog: ReactElement, draftName?: string) => () => unknown;

function AccessRow({ access, opens }: { access: PhoneAccess; opens: Opens }): ReactElement {
  const { enabled, url, problem, address, publicUrl } = access;
  const reach = address === '127.0.0.1' && !publicUrl ? ', through an SSH tunnel. For a proxy, set its URL' : '';
  const enable = (): Promise<unknown> => cockpit.call('phone.enable', {});
  const detail = enabled ? `Devices open ${url}${reach}.` : 'Nothing listens for devices.';
  return (
    <ListRow
      icon={Network}
      title={`Phone access is ${problem ? 'not working' : enabled ? 'on' : 'off'}`}
      detail={problem ? <span className="error">{problem}</span> : detail}
      actions={{
        'Network…': opens(<NetworkDialog access={access} />, 'network'),
        ...(problem && { Retry: enable }),
        ...(enabled ? { 'Turn off': () => cockpit.call('phone.disable', {}) } : { 'Turn on': enable }),
      }}
    />
  );
}

function DeviceRow({ device, opens }: { device: Device; opens: Opens }): ReactElement {
  const { name, approvalsOnly, connected, lastSeenAt } = device;
  const when = new Date(lastSeenAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <ListRow
      icon={Smartphone}
      title={name}
      detail={`${approvalsOnly ? 'Approvals only' : 'Everything'} · ${connected ? 'connected' : `last seen ${when}`}`}
      actions={{
        'Edit…': opens(<DeviceDialog device={device} />, `device ${device.id}`),
        'Revoke…': opens(<RevokeDialog device={device} />),
      }}
    />
  );
}

function WebhookRow({ webhook, opens }: { webhook: Webhook; opens: Opens }): ReactElement {
  const { origin, details, lastError } = webhook;
  const edit = opens(<WebhookDialog webhook={webhook} />, 'webhook');
  if (origin === null) {
    const detail = 'Post to an ntfy topic or another URL.';
    return <ListRow icon={BellRing} title="No webhook" detail={detail} actions={{ 'Set up…': edit }} />;
  }
  const sends = details ? 'With the commands’ text' : 'Only how many wait';
  return (
    <ListRow
      icon={BellRing}
      title={new URL(origin).host}
      detail={lastError ? <span className="error">The last post failed: {lastError}</span> : sends}
      actions={{
        'Send a test': () => cockpit.call('webhook.test', {}).then(() => showToast('note', 'The test was sent.')),
        'Edit…': edit,
        'Remove…': opens(<RemoveWebhookDialog />),
      }}
    />
  );
}

function Settings({ comeBack }: { comeBack: () => unknown }): ReactElement {
  const opens: Opens = (dialog, name) => () => openDialog(dialog, name ? { owner: '', name } : null).then(comeBack);
  return (
    <WhenLoaded loaded={usePhoneState()} meanwhile="">
      {({ access, devices, webhook }) => (
        <>
          <ul className="options">
            <AccessRow access={access} opens={opens} />
          </ul>
          <Section title="Paired devices">
            {devices.length === 0 ? (
              <p className="muted">{access.url ? 'Pair' : 'Turn access on, then pair'} a phone to answer from it.</p>
            ) : (
              <ul className="options">
                {devices.map((device) => (
                  <DeviceRow key={device.id} device={device} opens={opens} />
                ))}
              </ul>
            )}
            <div>
              <button className="button" disabled={!access.url} onClick={() => void pairDevice().then(comeBack)}>
                Pair a device…
              </button>
            </div>
          </Section>
          <Section title="When something waits">
            <ul className="options">
              <WebhookRow webhook={webhook} opens={opens} />
            </ul>
          </Section>
        </>
      )}
    </WhenLoaded>
  );
}

/** Its dialogs take the place of the settings, which `comeBack` opens again. */
export function PhoneSettings({ comeBack }: { comeBack: () => unknown }): ReactElement {
  const device = useCockpit((state) => state.status?.device);
  if (!device) return <Settings comeBack={comeBack} />;
  return (
    <p className="muted">
      This device is paired as <strong>{device.name}</strong>. Devices, the network and the webhook are set on the
      computer that runs Wheelhouse.
    </p>
  );
}
