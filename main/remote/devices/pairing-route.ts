import type { IncomingMessage, RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';
import { PairingRequest, type PairingReply } from '../../../shared/features/devices/model';
import { CockpitError, toFailure, type ErrorCode } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import { parseJson } from '../../foundation/files/files';
import { log } from '../../foundation/log/log';
import type { Devices } from './devices';
import type { Pairing } from './pairing';

const MAX_BODY_BYTES = 1_024;
const STATUSES: Partial<Record<ErrorCode, number>> = {
  INVALID_INPUT: 400,
  CODE_REFUSED: 403,
  NAME_TAKEN: 409,
  TOO_LARGE: 413,
  TOO_MANY_ATTEMPTS: 429,
};

async function codeIn(request: IncomingMessage): Promise<string> {
  if (Number(request.headers['content-length'] ?? Infinity) > MAX_BODY_BYTES)
    throw new CockpitError('TOO_LARGE', `The body needs a Content-Length of at most ${MAX_BODY_BYTES}.`);
  const body = parseJson(await text(request).catch(() => ''), PairingRequest);
  if (!body) throw new CockpitError('INVALID_INPUT', 'The body must be JSON with a "code".');
  return body.code;
}

/** `POST /pair` exchanges a pairing code for a device's token. */
export function pairingRoute(pairing: Pairing, devices: Devices, clock: Clock): RequestListener {
  return (request, response) => {
    const reply = (status: number, body: PairingReply): unknown =>
      response
        .writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store', Connection: 'close' })
        .end(JSON.stringify(body));
    codeIn(request)
      .then((code) => {
        const device = pairing.redeem(code, clock.uptime());
        reply(200, { token: devices.add(device), device });
      })
      .catch((error: unknown) => {
        const failure = toFailure(error);
        if (!(error instanceof CockpitError)) log.error({ err: error }, 'Failed to pair a device');
        reply(STATUSES[failure.code] ?? 500, { error: failure });
      });
  };
}
