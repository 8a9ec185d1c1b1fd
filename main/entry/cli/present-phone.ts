import { renderUnicodeCompact } from 'uqr';
import {
  adviceOn,
  PAIRING_MINUTES,
  type Device,
  type PhoneAccess,
  type Webhook,
} from '../../../shared/features/devices/model';
import { paragraphs } from '../../../shared/lib/text';
import { fields, list, type Presenters } from './output';

const showAccess = ({ enabled, url, problem, address, port, publicUrl, tlsCert }: PhoneAccess): string =>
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

const listDevices = list<Device>(
  ['NAME', 'MAY USE', 'LAST SEEN', 'ID'],
  ({ id, name, approvalsOnly, connected, lastSeenAt }) => [
    name,
    approvalsOnly ? 'approvals' : 'everything',
    connected ? 'connected' : new Date(lastSeenAt).toLocaleString(),
    id,
  ],
  'No device is paired. Pair one with: wheelhouse device pair NAME',
);

const showWebhook = ({ origin, details, lastError }: Webhook): string =>
  origin === null
    ? 'There is no webhook. Set one with: wheelhouse webhook set --url URL'
    : fields({
        Webhook: origin,
        Sends: details ? 'titles and the commands’ text' : 'only how many requests wait',
        'Last error': lastError,
      });

/** Draws a QR code's rows white on black. In a light terminal's own colours it would be inverted. */
export const paintCode = (text: string): string =>
  process.stdout.isTTY ? text.replace(/^█[ ▀▄█]+$/gm, '\x1b[97;40m$&\x1b[m') : text;

export const PHONE_PRESENTERS: Presenters = {
  'phone.show': showAccess,
  'phone.enable': showAccess,
  'phone.disable': showAccess,
  'device.pair': ({ name, url }) =>
    url === null
      ? 'That code was shown once. Make another, with a new key.'
      : paragraphs(
          renderUnicodeCompact(url, { border: 3 }),
          `Scan this on "${name}", or open the link there. It works once, within ${PAIRING_MINUTES} minutes.\n${url}`,
          adviceOn(url),
        ),
  'device.cancel-pairing': () => 'No pairing code is open now.',
  'device.list': listDevices,
  'device.update': (device) => listDevices([device]),
  'device.revoke': ({ name }) => `Revoked ${name}.`,
  'webhook.show': showWebhook,
  'webhook.set': showWebhook,
  'webhook.test': ({ origin }) => `${origin} took the test message.`,
  'webhook.remove': () => 'There is no webhook now.',
};
