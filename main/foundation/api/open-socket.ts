import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { finished } from 'node:stream';
import { PROTOCOL_VERSION } from '../../../shared/contract/limits';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Call, Hello } from '../../../shared/protocol/messages';
import type { PlainClient } from '../../../shared/protocol/plain-client';
import { checkSocketPath, type DataFolder } from '../files/data-folder';
import { readLines } from './lines';
import { dial } from './named-pipe';

/** Read at once, since starting Node's thread pool takes longer. The cockpit refuses an empty one. */
function operatorToken(folder: DataFolder): string {
  try {
    return readFileSync(folder.operatorToken, 'utf8');
  } catch {
    return '';
  }
}

/** Opens the running cockpit's socket and says hello: with a session's token as that agent, and otherwise as the operator. */
export async function openSocket(folder: DataFolder, sessionToken?: string): Promise<Socket> {
  checkSocketPath(folder);
  const socket = await dial(folder.apiSocket).catch((error: NodeJS.ErrnoException) => {
    if (!['ENOENT', 'ENOTDIR', 'ECONNREFUSED'].includes(error.code ?? '')) throw error;
    const advice = 'Open the app, or run: wheelhouse serve';
    throw new CockpitError('NOT_RUNNING', `Wheelhouse is not running on ${folder.home}. ${advice}`);
  });
  const token = sessionToken || operatorToken(folder);
  const hello: Hello = { type: 'hello', protocol: PROTOCOL_VERSION, token, pid: process.pid };
  socket.write(`${JSON.stringify(hello)}\n`);
  return socket;
}

/** Makes a client whose calls and replies travel on an open socket. */
export function clientOn<Kind extends PlainClient>(socket: Socket, make: (send: (call: Call) => void) => Kind): Kind {
  const client = make((call) => socket.write(`${JSON.stringify(call)}\n`));
  readLines(socket, (line) => client.receive(JSON.parse(line)));
  finished(socket, () => client.close());
  return client;
}
