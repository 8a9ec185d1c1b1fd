import { fields, list } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import type { Device, PhoneAccess, Webhook } from './model';

export const showAccess = ({ enabled, url, problem, address, port, publicUrl, tlsCert }: PhoneAccess): string =>
  paragraphs(
    fields({
      'Phone access': enabled ? (problem ? 'on, but not served' : 'on') : 'off',
      Problem: problem,
      'Devices open': url ?? publicUrl,
      Address: `${address}, port ${port}`,
      Certificate: tlsCert,
    }),
    url ? 'Pair one with: wheelhouse device pair NAME' : 'Serve devices with: wheelhouse phone enable',
  );

export const listDevices = list<Device>(
  ['NAME', 'MAY USE', 'LAST SEEN', 'ID'],
  ({ id, name, approvalsOnly, connected, lastSeenAt }) => [
    name,
    approvalsOnly ? 'approvals' : 'everything',
    connected ? 'connected' : new Date(lastSeenAt).toLocaleString(),
    id,
  ],
  'No device is paired. Pair one with: wheelhouse device pair NAME',
);

export const showWebhook = ({ origin, details, lastError }: Webhook): string =>
  origin === null
    ? 'There is no webhook. Set one with: wheelhouse webhook set --url URL'
    : fields({
        Webhook: origin,
        Sends: details ? 'titles and the commands’ text' : 'only how many requests wait',
        'Last error': lastError,
      });

/** Draws a QR code's rows white on black. In a light terminal's own colours it would be inverted. */
export const paintCode = (text: string): string => text.replace(/^█[ ▀▄█]+$/gm, '\x1b[97;40m$&\x1b[m');
