import { once } from 'node:events';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import * as z from 'zod';
import { PIPE_BANNER } from '../../../shared/contract/limits';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { FailureSchema } from '../../../shared/protocol/messages';
import { openSocket } from '../../foundation/api/open-socket';
import type { DataFolder } from '../../foundation/files/data-folder';
import { parseJson } from '../../foundation/files/files';
import { startClean } from '../../platform/start';

const OTHER_START_MS = 20_000;
const RETRY_MS = 100;

const Refusal = z.object({ error: FailureSchema });

/** Starts `serve` so that it outlives this login. One that someone else is starting just now does as well. */
async function startServing(cli: string): Promise<void> {
  const server = startClean(process.execPath, [cli, 'serve', '--stand-in', '--json'], {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const lines = createInterface(server.stdout as Readable);
  const [line = ''] = (await Promise.race([once(lines, 'line'), once(lines, 'close')])) as string[];
  server.stdout?.destroy();
  server.unref();
  const error = line
    ? parseJson(line, Refusal)?.error
    : { code: 'HOST_FAILED' as const, message: 'Wheelhouse did not start.' };
  if (error && error.code !== 'ALREADY_RUNNING') throw new CockpitError(error.code, error.message);
}

async function reachCockpit(folder: DataFolder, cli: string): Promise<Socket> {
  const open = (): Promise<Socket> => openSocket(folder, process.env.WHEELHOUSE_TOKEN);
  let socket = await open().catch(() => null);
  if (!socket) await startServing(cli);
  for (const end = performance.now() + OTHER_START_MS; !socket && performance.now() < end;)
    socket = await open().catch(() => pause(RETRY_MS, null));
  return socket ?? open();
}

/** Carries the protocol between standard input and output and the cockpit. Whoever can log in here is its operator. */
export async function pipe(folder: DataFolder, cli: string): Promise<void> {
  // On a line of its own, whatever a login script has left unfinished.
  const banner = `\n${PIPE_BANNER}\n`;
  try {
    const socket = await reachCockpit(folder, cli);
    process.stdout.on('error', () => socket.destroy()).write(banner);
    process.stdin.pipe(socket).pipe(process.stdout);
    await new Promise((closed) => socket.once('close', closed));
    process.stdin.destroy();
  } catch (error) {
    process.stdout.write(`${banner}${JSON.stringify({ type: 'error', error: toFailure(error) })}\n`);
    process.exitCode = 1;
  }
}
