import { readFile } from 'node:fs/promises';
import { BlockList, isIP } from 'node:net';
import { isAbsolute } from 'node:path';
import { createSecureContext } from 'node:tls';
import type { PhoneSettings } from '../../../shared/features/devices/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { isLoopbackName } from '../../foundation/api/host-check';
import type { WebOptions } from '../../foundation/api/web-server';
import { expandHome } from '../../foundation/files/files';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

const invalid = (message: string): CockpitError => new CockpitError('INVALID_INPUT', message);

function checkPublicUrl(text: string): void {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`)
    throw invalid('The public URL is a scheme, a host and any port, with no path, as https://wheelhouse.example.net.');
  if (url.protocol === 'http:' && !isLoopbackName(url.hostname)) {
    const message = 'The public URL must be https, or a device’s token would travel in the clear.';
    throw new CockpitError(
      'TLS_REQUIRED',
      `${message} Plain http is allowed only on this machine, as in http://127.0.0.1:9000.`,
    );
  }
}

async function readTls(certFile: string, keyFile: string): Promise<WebOptions['tls']> {
  const read = (path: string): Promise<Buffer> => {
    if (!isAbsolute(expandHome(path))) throw new Error(`${path} is not a full path`);
    return readFile(expandHome(path));
  };
  try {
    const tls = { cert: await read(certFile), key: await read(keyFile) };
    // Node takes an empty file for no certificate at all.
    if (tls.cert.length === 0 || tls.key.length === 0) throw new Error('a file is empty');
    createSecureContext(tls);
    return tls;
  } catch (error) {
    const advice = 'Give two PEM files that belong together, the key without a passphrase.';
    throw new CockpitError('TLS_INVALID', `Cannot use the certificate and key: ${(error as Error).message}. ${advice}`);
  }
}

export type Network = Pick<WebOptions, 'address' | 'port' | 'publicUrl' | 'tls'>;

/** Refuses settings that would put a token on the network in the clear, and reads the certificate. */
export async function networkFor({ address, port, publicUrl, tlsCert, tlsKey }: PhoneSettings): Promise<Network> {
  const family = address.includes('%') ? 0 : isIP(address);
  if (family === 0) throw invalid(`"${address}" is not an IP address. A host name belongs in the public URL.`);
  if (publicUrl !== null) checkPublicUrl(publicUrl);
  if ((tlsCert === null) !== (tlsKey === null)) throw invalid('TLS needs both a certificate and its key.');
  if (tlsCert === null && !LOOPBACK.check(address, family === 6 ? 'ipv6' : 'ipv4')) {
    const advice = 'Give a certificate and its key, or keep 127.0.0.1 and use an SSH tunnel or an HTTPS proxy.';
    throw new CockpitError('TLS_REQUIRED', `Other machines can reach ${address}, so it needs TLS. ${advice}`);
  }
  if (publicUrl === null && /^[0.:]+$/.test(address))
    throw invalid(`${address} stands for every address, so give the public URL that devices are to open.`);
  const tls = tlsCert !== null && tlsKey !== null ? await readTls(tlsCert, tlsKey) : undefined;
  return { address, port, publicUrl: publicUrl ?? undefined, tls };
}
