// `wheelhouse hook`: carries one hook from an agent to the cockpit. It starts for every hook, so it loads little.
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { MAX_MESSAGE_BYTES, PROTOCOL_VERSION } from '../../../shared/contract/limits';
import type { HookCall, HookPayload } from '../../../shared/features/agents/hook';
import type { Call, Hello, ServerMessage } from '../../../shared/protocol/messages';
import type { HookDecision } from '../../agents/hooks/client';
import type { HookMap } from '../../agents/hooks/hook-map';
import { HOOK_MAP_VARIABLE, mapsTo, toOurPayload, toTheirReply } from '../../agents/hooks/translate';
import { dial } from '../../foundation/api/named-pipe';
import { dataFolder } from '../../foundation/files/data-folder';
import { replaceFile } from '../../foundation/files/files';
import { appendToLog } from '../../foundation/log/log-file';

const RETRY_MS = 250;
// A subagent shows no dialog while its hook waits, so nobody could answer it.
const SUBAGENT_TIMEOUT_MS = 3_000;

const TOO_LARGE = 'the message is larger than 16 MB';

const folder = dataFolder();
// A hook in the user's own settings runs for every agent of theirs, and must stay out of the way of those that are not adopted.
const fromUserSettings = process.argv.includes('--adopted');
if (fromUserSettings && process.env.WHEELHOUSE_TOKEN) process.exit(0);
// Every Claude Code in a shell of ours has the hook. One that a script runs is no session, and must not wait for the app.
if (process.argv.includes('--typed') && process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk')) process.exit(0);
const map = JSON.parse(process.env[HOOK_MAP_VARIABLE] || 'null') as HookMap | null;
if (!map && process.argv.includes('--mapped')) process.exit(0);
const token = process.env.WHEELHOUSE_TOKEN ?? (await readFile(folder.hookToken, 'utf8').catch(() => ''));

const parentPid = process.ppid;

interface Reply {
  hookSpecificOutput: { decision: HookDecision };
}

let everConnected = false;
/** A payload that cannot be read may have been a request. */
let awaitsReply = true;

/** Null when no cockpit answered. */
async function exchange(request: string): Promise<ServerMessage | null> {
  const hello: Hello = { type: 'hello', protocol: PROTOCOL_VERSION, token, pid: process.pid };
  const socket = (await dial(folder.apiSocket).catch(() => null))?.setEncoding('utf8');
  if (!socket) return null;
  everConnected = true;
  socket.write(`${JSON.stringify(hello)}\n${request}\n`);
  return new Promise((resolve) => {
    let received = '';
    socket.on('close', () => resolve(null));
    socket.on('data', (chunk: string) => {
      if (!(received += chunk).endsWith('\n')) return;
      resolve(JSON.parse(received) as ServerMessage);
      socket.destroy();
    });
  });
}

/** On Unix an orphan gets a new parent. On Windows it keeps the pid of the dead one. */
function hasParent(): boolean {
  try {
    return process.ppid === parentPid && process.kill(parentPid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

async function deliver(call: HookCall): Promise<ServerMessage | null> {
  const request = JSON.stringify({ type: 'call', id: 1, name: 'hook.report', input: call } satisfies Call);
  if (Buffer.byteLength(request) > MAX_MESSAGE_BYTES) throw new Error(TOO_LARGE);
  let response = await exchange(request);
  if (!everConnected && !process.env.WHEELHOUSE_TOKEN) return null;
  if (call.payload.hook_event_name !== 'PermissionRequest') {
    // Left for the cockpit to find when it is back.
    const name = `${call.startedAt.toFixed(3)}-${call.id}.json`;
    if (!response) await replaceFile(join(folder.spool, name), JSON.stringify({ token, call }));
    return response;
  }
  const giveUpAt = call.payload.agent_id ? performance.now() + SUBAGENT_TIMEOUT_MS : Infinity;
  while (!response && performance.now() < giveUpAt && hasParent()) {
    await delay(RETRY_MS);
    response = await exchange(request);
  }
  return response;
}

/** The cockpit checks the payload; this only routes it. */
async function readPayload(): Promise<HookPayload> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_MESSAGE_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  const given: unknown = JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  if (!map) return given as HookPayload;
  const { event } = parseArgs({ options: { event: { type: 'string' } }, strict: false }).values;
  return toOurPayload(map, given, typeof event === 'string' ? event : undefined);
}

/** Resolves to the cockpit's reply, if it has one. */
async function report(payload: HookPayload, startedAt = performance.timeOrigin): Promise<Reply | null> {
  const response = await deliver({ id: randomUUID(), startedAt, pid: process.pid, parentPid, payload });
  if (response?.type === 'error' && !fromUserSettings) throw new Error(response.error.message);
  return response?.type === 'result' ? (response.value as { reply: Reply | null }).reply : null;
}

async function askInItsWords(hookMap: HookMap, request: HookPayload): Promise<void> {
  const { session_id, tool_use_id = randomUUID() } = request;
  const decision = (await report({ ...request, tool_use_id }))?.hookSpecificOutput.decision ?? null;
  const reply = toTheirReply(hookMap, decision);
  if (reply === undefined) return;
  awaitsReply = false;
  const failure = await new Promise((done) => process.stdout.on('error', done).write(`${reply}\n`, done));
  if (failure || !decision || mapsTo(hookMap, 'PermissionResult')) return;
  // This agent never says what it did with a decision, so the receipt is that it was still there to read it.
  const result = { session_id, tool_use_id, behavior: decision.behavior, answered_by: 'hook' } as const;
  await report({ hook_event_name: 'PermissionResult', ...result }, Date.now());
}

try {
  const payload = await readPayload();
  awaitsReply = payload.hook_event_name === 'PermissionRequest';
  const reply = await (map && awaitsReply ? askInItsWords(map, payload) : report(payload));
  if (reply) console.log(JSON.stringify(reply));
} catch (error) {
  const { message } = error as Error;
  console.error(`wheelhouse hook: ${message}`);
  // The cockpit may never have seen it, and the agent shows a hook's error only in passing.
  const line = {
    level: 40,
    time: Date.now(),
    sessionId: process.env.WHEELHOUSE_SESSION_ID,
    msg: `A hook failed: ${message}`,
  };
  appendToLog(folder.log, `${JSON.stringify(line)}\n`);
  // An agent may run the call when its hook fails, so it is told to ask by itself instead.
  const fallback = map && awaitsReply && toTheirReply(map, null);
  if (fallback) console.log(fallback);
  else process.exitCode = 1;
}
