// `wheelhouse codex-holder`: runs in a session's terminal. It starts a private app-server, then Codex's terminal program
// on that, and leaves nothing behind. On Linux, `holder.pl` usually does this instead.
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { WriteStream } from 'node:tty';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { requireGuard } from '../../agents/codex/limits';
import { HolderSettings, portRecord } from '../../agents/codex/server-address';
import { addFlags } from '../../agents/flags';
import { takeSettings } from '../../agents/own-program';
import { newToken, sha256 } from '../../foundation/crypto/secrets';
import { replaceFile } from '../../foundation/files/files';
import { platform } from '../../platform/platform';
import { exitCodeOf } from '../../platform/run';
import { startProxy } from './proxy';

const LOOK_EVERY_MS = 20;
const KEPT_OUTPUT = 16_000;
const TOKEN_VARIABLE = 'WHEELHOUSE_CODEX_TOKEN';

const { socket, usesPorts, proxy, needsGuard, ...commands } = HolderSettings.parse(takeSettings());
const token = usesPorts ? newToken() : null;
const stdio = platform.shell.terminalStreams();
let hasTerminalProgram = false;

// These reach the terminal program too, and the server stays for as long as that does.
for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const)
  process.on(signal, () => hasTerminalProgram || process.exit(exitCodeOf(null, signal)));
// With no listener, Node would open a debugger.
process.on('SIGUSR1', () => undefined);

function fail({ message }: Error): never {
  new WriteStream(stdio[2]).write(`${message}\n`);
  process.exit(1);
}

/** Returns once it listens. */
async function startServer([program = '', ...args]: string[]): Promise<void> {
  const listen = token
    ? ['ws://127.0.0.1:0', '--ws-auth', 'capability-token', '--ws-token-sha256', sha256(token)]
    : [`unix://${socket}`];
  const server = spawn(program, [...args, '--listen', ...listen], { stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [server.stdout, server.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  server.on('error', fail).on('exit', () => {
    // Another program could now take its port.
    rmSync(socket, { force: true });
    if (!hasTerminalProgram) setTimeout(() => fail(new Error(output)), LOOK_EVERY_MS);
  });
  process.on('exit', () => {
    server.kill();
    for (const path of [socket, proxy.socket]) rmSync(path, { force: true });
  });
  for (; ; await delay(LOOK_EVERY_MS)) {
    if (!token && existsSync(socket)) return;
    const url = /listening on: (ws:\S+)\s/.exec(stripVTControlCharacters(output))?.[1];
    if (token && url) return replaceFile(socket, portRecord(url, token));
  }
}

await startServer(commands.server).catch(fail);
if (needsGuard) await requireGuard(socket).catch(fail);
const remote = await startProxy(proxy, socket, token).catch(fail);
const [program = '', ...args] = commands.terminal;
const flags = ['--remote', remote, ...(token ? ['--remote-auth-token-env', TOKEN_VARIABLE] : [])];
hasTerminalProgram = true;
spawn(program, addFlags(args, flags), {
  stdio,
  env: { ...process.env, ...(token && { [TOKEN_VARIABLE]: token }) },
})
  .on('error', fail)
  .on('exit', (code, signal) => process.exit(exitCodeOf(code, signal)));
