import * as z from 'zod';
import { NamedDevice } from '../../contract/origin';

export const DEFAULT_PHONE_PORT = 7433;
export const PAIRING_MINUTES = 5;

/** What to say of a link that a phone would take to mean itself. */
export const adviceOn = (url: string): string | null =>
  /^https?:\/\/(127\.|localhost[:/]|\[::1\])/.test(url)
    ? 'On a phone, this link needs an SSH tunnel to this computer. For a proxy or a VPN, set the public URL first.'
    : null;

/** What a device is told of itself. */
export const OwnDevice = NamedDevice.extend({ approvalsOnly: z.boolean() });
export type OwnDevice = z.infer<typeof OwnDevice>;

export const Device = OwnDevice.extend({ connected: z.boolean(), pairedAt: z.number(), lastSeenAt: z.number() });
export type Device = z.infer<typeof Device>;

/** Where paired devices are served. */
export const PhoneSettings = z.object({
  enabled: z.boolean(),
  address: z.string(),
  port: z.number(),
  /** What a device opens, where that is not the address itself: a proxy, or the near end of a tunnel. */
  publicUrl: z.string().nullable(),
  tlsCert: z.string().nullable(),
  tlsKey: z.string().nullable(),
});
export type PhoneSettings = z.infer<typeof PhoneSettings>;

export const PhoneAccess = PhoneSettings.extend({
  /** What a device opens; null while nothing listens. */
  url: z.string().nullable(),
  /** Why nothing listens although it is enabled. */
  problem: z.string().nullable(),
});
export type PhoneAccess = z.infer<typeof PhoneAccess>;

export const Webhook = z.object({
  /** Null when there is none. The rest of its URL is as good as a password, and is never shown again. */
  origin: z.string().nullable(),
  details: z.boolean(),
  /** What went wrong with the latest post since Wheelhouse started, or null. */
  lastError: z.string().nullable(),
});
export type Webhook = z.infer<typeof Webhook>;

/** The body of `POST /pair`, and that of its reply. */
export const PairingRequest = z.object({ code: z.string().max(100) });
export const PairingReply = z.union([
  z.object({ token: z.string(), device: OwnDevice }),
  z.object({ error: z.object({ code: z.string(), message: z.string() }) }),
]);
export type PairingReply = z.infer<typeof PairingReply>;
