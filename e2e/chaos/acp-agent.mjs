// An ACP agent that does as the practice agent does: it asks to run each message, and logs what it heard and ran.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { agent, methods, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';

const { PRACTICE_LOG: log, WHEELHOUSE_SESSION_ID: session } = process.env;
const note = (did, text) => appendFileSync(log, `${JSON.stringify({ session, did, text })}\n`);
const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
const { update, requestPermission } = methods.client.session;

agent({ name: 'chaos' })
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { sessionCapabilities: { resume: {} } },
  }))
  .onRequest(methods.agent.session.new, () => ({ sessionId: randomUUID() }))
  .onRequest(methods.agent.session.resume, () => ({}))
  .onRequest(methods.agent.session.prompt, async ({ params: { sessionId, prompt }, client }) => {
    const repeated = /^You were stopped.*\n\n(.*)\n\nIt did not run/.exec(prompt[0].text)?.[1];
    const command = repeated ?? prompt[0].text;
    if (!repeated) note('heard', command);
    const toolCall = { toolCallId: randomUUID(), kind: 'execute', title: command, rawInput: { command } };
    const { outcome } = await client.request(requestPermission, { sessionId, toolCall, options });
    if (outcome.optionId === 'allow_once') {
      note('ran', command);
      spawnSync(command, { shell: true, stdio: 'ignore' });
    }
    const done = { sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status: 'completed' };
    await client.notify(update, { sessionId, update: done });
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
