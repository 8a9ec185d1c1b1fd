import { renderUnicodeCompact } from 'uqr';
import * as z from 'zod';
import { defineCommand } from '../../contract/command';
import { defineContract, localEvent } from '../../contract/feature';
import { Done, NoInput, textField } from '../../contract/fields';
import { paragraphs } from '../../lib/text';
import { adviceOn, DEFAULT_PHONE_PORT, Device, OwnDevice, PAIRING_MINUTES, PhoneAccess, Webhook } from './model';
import { listDevices, paintCode, showAccess, showWebhook } from './print';

const Name = z
  .string()
  .trim()
  .min(1)
  .max(60)
  .regex(/^[^\p{Cc}\p{Zl}\p{Zp}]*$/u, 'must be one line')
  .describe('What the history calls it');
const ApprovalsOnly = z.boolean().meta({ description: 'It sees and answers requests, and no more', cli: 'switch' });
const OneDevice = z.strictObject({ device: z.string().min(1).max(100).describe('Its id or name') });
const pemFile = (what: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .max(4096)
    .meta({ description: `A PEM file with ${what}; "" for none`, cli: 'path' })
    .optional();

const deviceCommands = {
  'phone.show': defineCommand({
    summary: 'Show whether and where paired devices are served.',
    devices: 'none',
    input: NoInput,
    output: PhoneAccess,
    cli: { print: showAccess },
  }),
  'phone.enable': defineCommand({
    summary: 'Serve paired devices, now and at each start. A setting that is left out stays as it was.',
    devices: 'none',
    writes: true,
    input: z.strictObject({
      port: z.int().min(0).max(65_535).optional().describe(`At first ${DEFAULT_PHONE_PORT}; 0 picks one and keeps it`),
      address: z.string().trim().max(100).optional().describe('The IP address to bind. Any but loopback needs TLS'),
      publicUrl: z
        .string()
        .trim()
        .max(300)
        .optional()
        .describe('Your proxy or tunnel, as devices open it; "" for none'),
      tlsCert: pemFile('the certificate and its chain'),
      tlsKey: pemFile('the certificate’s private key'),
    }),
    output: PhoneAccess,
    cli: { print: showAccess },
  }),
  'phone.disable': defineCommand({
    summary: 'Stop serving devices, and close their connections. They stay paired.',
    devices: 'none',
    writes: true,
    input: NoInput,
    output: PhoneAccess,
    cli: { print: showAccess },
  }),
  'device.pair': defineCommand({
    summary: `Show a QR code that pairs one device within ${PAIRING_MINUTES} minutes. It voids any earlier code.`,
    devices: 'none',
    writes: true,
    secret: 'url',
    input: z.strictObject({ name: Name, approvalsOnly: ApprovalsOnly.default(false) }),
    output: OwnDevice.extend({ url: z.string().nullable(), expiresAt: z.number() }),
    cli: {
      args: ['name'],
      print: ({ name, url }) =>
        url === null
          ? 'That code was shown once. Make another, with a new key.'
          : paragraphs(
              renderUnicodeCompact(url, { border: 3 }),
              `Scan this on "${name}", or open the link there. It works once, within ${PAIRING_MINUTES} minutes.\n${url}`,
              adviceOn(url),
            ),
      paint: paintCode,
    },
  }),
  'device.cancel-pairing': defineCommand({
    summary: 'Cancel the pairing code.',
    devices: 'none',
    writes: true,
    input: NoInput,
    output: Done,
    cli: { print: () => 'No pairing code is open now.' },
  }),
  'device.list': defineCommand({
    summary: 'List the paired devices.',
    devices: 'none',
    input: NoInput,
    output: z.array(Device),
    cli: { print: listDevices },
  }),
  'device.update': defineCommand({
    summary: 'Rename a device, or change what it may do, also for its open connections.',
    devices: 'none',
    writes: true,
    input: OneDevice.extend({ name: Name.optional(), approvalsOnly: ApprovalsOnly.optional() }),
    output: Device,
    cli: { args: ['device'], print: (device) => listDevices([device]) },
  }),
  'device.revoke': defineCommand({
    summary: 'Revoke a device’s token and close its connections.',
    devices: 'none',
    writes: true,
    input: OneDevice,
    output: Device,
    cli: { args: ['device'], print: ({ name }) => `Revoked ${name}.` },
  }),
  'webhook.show': defineCommand({
    summary: 'Show the webhook that is told when something needs you.',
    devices: 'none',
    input: NoInput,
    output: Webhook,
    cli: { print: showWebhook },
  }),
  'webhook.set': defineCommand({
    summary: 'Post to a URL, such as an ntfy topic, when something waits.',
    devices: 'none',
    writes: true,
    input: z.strictObject({
      url: textField('An http or https URL, with any user and password in it', 2_000).optional(),
      details: z.boolean().meta({ description: 'Also send titles and the commands’ text', cli: 'switch' }).optional(),
    }),
    output: Webhook,
    cli: { print: showWebhook },
  }),
  'webhook.test': defineCommand({
    summary: 'Post a test message to the webhook.',
    devices: 'none',
    writes: true,
    input: NoInput,
    output: Webhook,
    cli: { print: ({ origin }) => `${origin} took the test message.` },
  }),
  'webhook.remove': defineCommand({
    summary: 'Remove the webhook.',
    devices: 'none',
    writes: true,
    input: NoInput,
    output: Webhook,
    cli: { print: () => 'There is no webhook now.' },
  }),
};

export const deviceContract = defineContract({
  commands: deviceCommands,
  groups: {
    phone: 'Serving the cockpit to paired devices.',
    device: 'Paired phones and other browsers.',
    webhook: 'A message elsewhere when something waits.',
  },
  events: [localEvent(z.object({ type: z.literal('phone.changed') }))],
  errors: {
    PHONE_OFF: 'Phone access is off. Turn it on with `phone enable`.',
    TLS_REQUIRED: 'An address that other machines can reach needs a certificate and HTTPS.',
    TLS_INVALID: 'The certificate and key cannot be used.',
    DEVICE_NOT_FOUND: 'No such device is paired.',
    DEVICE_REVOKED: 'This device’s access was revoked.',
    DEVICE_CHANGED: 'This device’s settings were changed. Connect again.',
    NOT_PAIRED: 'This device is not paired.',
    CODE_REFUSED: 'The pairing code is wrong, used or expired.',
    TOO_MANY_ATTEMPTS: 'Too many wrong pairing codes were tried. Make a new one.',
    NO_WEBHOOK: 'No webhook is set.',
    WEBHOOK_FAILED: 'The webhook did not accept the test message.',
  },
});
