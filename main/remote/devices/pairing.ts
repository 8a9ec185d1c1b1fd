import { randomBytes } from 'node:crypto';
import { PAIRING_MINUTES, type OwnDevice } from '../../../shared/features/devices/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { sha256 } from '../../foundation/crypto/secrets';

const MAX_WRONG_CODES = 5;

/**
 * The one pairing code that is open, held in memory only. Wrong tries count against the code and not against an
 * address, since behind a proxy or a tunnel every caller has the same one.
 */
export class Pairing {
  #offer: { device: OwnDevice; codeHash: string; expiresAt: number; wrongCodes: number } | null = null;

  offer(device: OwnDevice, now: number): { code: string; expiresAt: number } {
    const code = randomBytes(16).toString('base64url');
    const expiresAt = now + PAIRING_MINUTES * 60_000;
    this.#offer = { device, codeHash: sha256(code), expiresAt, wrongCodes: 0 };
    return { code, expiresAt };
  }

  redeem(code: string, now: number): OwnDevice {
    const offer = this.#offer && now < this.#offer.expiresAt ? this.#offer : null;
    if (offer && offer.wrongCodes >= MAX_WRONG_CODES)
      throw new CockpitError('TOO_MANY_ATTEMPTS', 'Too many wrong codes were tried. Make a new one on the computer.');
    if (offer?.codeHash === sha256(code)) {
      this.cancel();
      return offer.device;
    }
    if (offer) offer.wrongCodes += 1;
    throw new CockpitError('CODE_REFUSED', 'This code has been used or has expired. Make a new one on the computer.');
  }

  cancel(): void {
    this.#offer = null;
  }
}
