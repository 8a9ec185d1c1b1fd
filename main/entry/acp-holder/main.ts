// `wheelhouse acp-holder`: runs in a session's terminal as an ACP agent's client, so that both outlive the app.
import { existsSync, mkdirSync, rmSync, watchFile } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { ndJsonStream } from '@agentclientprotocol/sdk';
import spawn from 'cross-spawn';
import { MAX_MESSAGE_BYTES } from '../../../shared/contract/limits';
import { oneLine } from '../../../shared/lib/text';
import { FAILURE_MARK, HolderCall, HolderSettings, NEEDS_LOGIN } from '../../agents/acp/holder-protocol';
import { takeSettings } from '../../agents/own-program';
import { readLines } from '../../foundation/api/lines';
import { listenAt } from '../../foundation/api/named-pipe';
import { Conversation } from './conversation';
import { describeFailure, needsLogin } from './failure';
import { Journal } from './journal';

const START_TIMEOUT_MS = 120_000;
// An agent that dies closes its output a moment before its exit is known, and the exit says more.
const EXIT_LAG_MS = 500;
const REFUSED_AS_MALFORMED = /^\{"jsonrpc":"2\.0","id":[^{]*"error":\{"code":-32(700|600|602),/;

const settings = HolderSettings.parse(takeSettings());
const journal = new Journal(settings.transcript);
const [program = '', ...args] = settings.argv;
const agent = spawn.spawn(program, args);
let lastErrorLine = '';
let failure: Promise<never> | undefined;

/** The first cause counts. On a full disk the holder outlives its agent, until the transcript is whole. */
function fail(cause: string, code = 1): Promise<never> {
  if (failure) return failure;
  journal.add({ type: 'notice', level: 'error', text: `${cause}.` });
  journal.printLine(FAILURE_MARK + cause);
  return (failure = journal.untilWritten().then(() => process.exit(code)));
}

async function giveUp(error: unknown): Promise<never> {
  await delay(EXIT_LAG_MS);
  return fail(
    needsLogin(error)
      ? `${NEEDS_LOGIN} ${settings.loginHint}. It said: ${describeFailure(error)}`
      : describeFailure(error),
  );
}

/** The SDK answers a malformed message with an error and tells nobody, so its answers are watched for those. */
const toAgent = new WritableStream<Uint8Array>({
  write(bytes) {
    if (REFUSED_AS_MALFORMED.test(Buffer.from(bytes.subarray(0, 200)).toString()))
      journal.add({ type: 'notice', level: 'error', text: 'A malformed message from the agent was refused.' });
    agent.stdin.write(bytes);
  },
});
const fromAgent = (Readable.toWeb(agent.stdout) as ReadableStream<Uint8Array>).pipeThrough(
  new TransformStream<Uint8Array, Uint8Array>({
    transform: (bytes, output) => journal.untilThereIsRoom().then(() => output.enqueue(bytes)),
  }),
);
const stream = ndJsonStream(toAgent, fromAgent, { maxMessageBytes: MAX_MESSAGE_BYTES });
const conversation = new Conversation(stream, journal, (error) => void giveUp(error));

async function respond(call: HolderCall): Promise<unknown> {
  switch (call.type) {
    case 'state':
      return { pid: agent.pid, ...conversation.state };
    case 'request':
      return conversation.calls.held(call.id);
    case 'answer':
      return conversation.calls.answer(call.id, call.optionId) && call.stop && conversation.cancel();
    case 'prompt':
      return conversation.prompt(call);
    case 'cancel':
      return conversation.cancel(call.turnId);
    case 'set-option':
      return conversation.setOption(call.id, call.value);
  }
}

function accept(socket: Socket): void {
  // The cockpit may die in the middle of a call. readline would throw that error again, and so end the agent.
  socket.on('error', () => undefined);
  void new Promise<string>((received) => readLines(socket, received))
    .then(async (line) => ({ value: await respond(HolderCall.parse(JSON.parse(line))) }))
    .catch((error: unknown) => ({ error: `${describeFailure(error)}.` }))
    .then((reply) => socket.end(JSON.stringify(reply)));
}

process.on('exit', () => {
  agent.kill();
  rmSync(settings.socket, { force: true });
});
for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
agent.stdin.on('error', () => undefined);
agent.on('error', (error) => void fail(`${program} could not be started: ${error.message}`));
agent.on('exit', (code, signal) => {
  const when = conversation.state.nativeId === null ? ' before it had finished the ACP handshake' : '';
  const cause = (): string =>
    `The agent ended with ${signal ?? `code ${code}`}${when}${lastErrorLine && `: ${lastErrorLine}`}`;
  setTimeout(() => void fail(cause(), code || 1), EXIT_LAG_MS / 2);
});
createInterface(agent.stderr).on('line', (styled) => {
  const line = stripVTControlCharacters(styled);
  journal.printLine(line);
  lastErrorLine = oneLine(line, 300) || lastErrorLine;
});
conversation.connection.signal.addEventListener('abort', () => void giveUp(conversation.connection.signal.reason));

let server = await listenAt(settings.socket, accept);
// A cleaner may remove the socket's file, and the cockpit could then not come back.
watchFile(settings.socket, { interval: 3_000 }, () => {
  if (existsSync(settings.socket) || !existsSync(dirname(dirname(settings.socket)))) return;
  mkdirSync(dirname(settings.socket), { recursive: true, mode: 0o700 });
  server.close();
  void listenAt(settings.socket, accept).then((again) => (server = again));
}).unref();
journal.add({ type: 'start' });
const overdue = setTimeout(
  () => void fail('The ACP handshake failed: it did not answer in two minutes'),
  START_TIMEOUT_MS,
);
await conversation.start(settings).catch(giveUp);
clearTimeout(overdue);
