// Codex's server listens on a Unix socket. Node cannot reach one on Windows, so there it listens on a loopback port
// that takes a token, and a private file in the socket's place holds both.
import { readFile, realpath, stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { WebSocket, type ClientOptions } from 'ws';
import * as z from 'zod';
import { sha256 } from '../../foundation/crypto/secrets';

export const HolderSettings = z.object({
  socket: z.string(),
  usesPorts: z.boolean(),
  /** The two command lines, less the flags that say where the server is. */
  server: z.array(z.string()),
  terminal: z.array(z.string()),
  /** `keys` are those of the server's own settings. */
  proxy: z.object({ socket: z.string(), profileFile: z.string(), keys: z.array(z.string()) }),
  needsGuard: z.boolean(),
});
export type HolderSettings = z.infer<typeof HolderSettings>;
export type ProxySettings = HolderSettings['proxy'];

export const HelperSettings = HolderSettings.pick({ socket: true, proxy: true, needsGuard: true });

export const portRecord = (url: string, token: string): string => `${url}\n${token}\n`;

/** Begins to connect to the server at a path. */
export async function dialServer(path: string, options: ClientOptions): Promise<WebSocket> {
  const settings = { perMessageDeflate: false, ...options };
  if ((await stat(path).catch(() => null))?.isFile()) {
    const [url = '', token] = (await readFile(path, 'utf8')).split('\n');
    return new WebSocket(url, { ...settings, headers: { authorization: `Bearer ${token}` } });
  }
  // The path links to a shorter one, named by its hash, so the socket is found even if the link was removed.
  const target = await realpath(path).catch(() => `/tmp/codex-daemon-${process.getuid?.()}/${sha256(path)}`);
  return new WebSocket('ws://localhost/', { ...settings, createConnection: () => connect(target) });
}
