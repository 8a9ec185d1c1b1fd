// Holds one terminal where there is no tmux, so that it outlives the app. There is one for each session, so it loads little.
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { spawn } from 'node-pty';
import { listenAt } from '../../foundation/api/named-pipe';
import { appendToLog } from '../../foundation/log/log-file';
import type { HolderRecord, HolderStart } from '../../terminals/holder/protocol';
import { SpoolWriter } from '../../terminals/notifications/spool-writer';
import { Clients } from './clients';
import { HeldTerminal } from './held-terminal';

const LOOK_EVERY_MS = 500;
const HANG_UP_MS = 2_000;

const start = JSON.parse(await text(process.stdin)) as HolderStart;
const record: HolderRecord = start.record;

// With no listener, Node would open a debugger.
process.on('SIGUSR1', () => undefined);
process.stderr.on('error', () => undefined);

/** False on a full disk, or when the data folder has been deleted. */
function saveRecord(): boolean {
  try {
    writeFileSync(`${start.recordFile}.tmp`, JSON.stringify(record), { mode: 0o600 });
    renameSync(`${start.recordFile}.tmp`, start.recordFile);
    return true;
  } catch {
    return false;
  }
}

/** Those who come before the program has started. */
const early: Socket[] = [];

// It listens first: a program that nobody could reach must not start.
let server = await listenAt(record.socket, accept);
const { program, args, cwd, environment: env } = start;
const pty = spawn(program, args, { cwd, env, cols: 120, rows: 32 });
const terminal = new HeldTerminal(pty, new SpoolWriter(join(start.notifications, record.name)));
const clients = new Clients(terminal);
if (start.colours) terminal.colours.set(start.colours);

// From here on, a bug must not take the program down with it.
process.on('uncaughtException', (error) => {
  const line = { level: 50, time: Date.now(), sessionId: record.name, msg: `A terminal holder failed: ${error.stack}` };
  appendToLog(start.log, `${JSON.stringify(line)}\n`);
});

let watch: NodeJS.Timeout | undefined;

/** While no cockpit is connected, it puts back what a cleaner has removed, so that the next one finds it. */
function lookAfterFiles(): void {
  clearTimeout(watch);
  if (clients.hasCockpit) return;
  watch = setTimeout(lookAfterFiles, LOOK_EVERY_MS);
  const missing = [start.recordFile, record.socket].filter((path) => !existsSync(path));
  // Without the data folder itself, it is being deleted on purpose.
  if (missing.length === 0 || !existsSync(dirname(dirname(start.recordFile)))) return;
  for (const path of missing) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if (missing.includes(start.recordFile)) saveRecord();
  if (!missing.includes(record.socket)) return;
  server.close();
  void listenAt(record.socket, accept).then((again) => (server = again));
}

async function leave(): Promise<void> {
  if (record.exit) clients.tell({ type: 'exit', exit: record.exit });
  clearTimeout(watch);
  server.close();
  await Promise.race([clients.hangUp(), delay(HANG_UP_MS)]);
  process.exit(0);
}

function accept(socket: Socket): void {
  if (record.rootPid === undefined) return void early.push(socket.on('error', () => undefined));
  clients.add(socket, { type: 'hello', protocol: record.protocol, name: record.name, rootPid: pty.pid });
  if (record.exit) void leave();
  else socket.on('close', () => record.exit ?? lookAfterFiles());
}

terminal.on('exit', (exit) => {
  record.exit = exit;
  // With nowhere to write the exit and nobody to tell, it stays until someone comes.
  if (saveRecord() || clients.hasCockpit || !existsSync(dirname(start.recordFile))) void leave();
});
// On Windows the program starts a moment later.
while (pty.pid === 0 && !record.exit) await delay(5);
record.rootPid = pty.pid;
saveRecord();
for (const socket of early) if (!socket.destroyed) accept(socket);
if (!record.exit) lookAfterFiles();
