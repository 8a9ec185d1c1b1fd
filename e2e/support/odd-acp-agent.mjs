// An ACP agent that does what the real ones cannot be made to. Its argument, or the prompt, says what.
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';

const [, , oddity] = process.argv;
const sessionId = 'odd-1';
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (fields) => send({ method: 'session/update', params: { sessionId, update: fields } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const option = (kind) => ({ optionId: `id-${kind}`, name: `Name of ${kind}`, kind });
const RUN = { toolCallId: 'call', kind: 'execute', title: 'npm test', rawInput: { command: 'npm test' } };

let onReply;
async function ask(params) {
  const options = [option('allow_always'), option('allow_once'), option('reject_once')];
  send({ id: 'ask', method: 'session/request_permission', params: { sessionId, toolCall: RUN, options, ...params } });
  const { result, error } = await new Promise((resolve) => (onReply = resolve));
  say(`Heard: ${error?.code ?? result.outcome.optionId ?? result.outcome.outcome}`);
}

async function untilToldToGo() {
  while (!existsSync(`${process.env.HOME}/go`)) await delay(20);
}

const PROMPTS = {
  ask: () => ask({}),
  prose: () => ask({ toolCall: { ...RUN, rawInput: undefined } }),
  lasting: () => ask({ options: [option('allow_always'), option('reject_always')] }),
  stranger: () => ask({ sessionId: 'another' }),
  malformed: () => ask({ options: 'none' }),
  huge: () => ask({ toolCall: { ...RUN, title: 'x'.repeat(17 * 1024 * 1024) } }),
  crash: () => process.stderr.write('out of cheese\n', () => process.exit(7)),
  later: () => untilToldToGo().then(() => say('word '.repeat(2_000))),
  async torrent() {
    await untilToldToGo();
    for (let part = 1; part <= 40; part++) say(`${'.'.repeat(50_000)} part ${part}\n`);
  },
  plan() {
    const step = (content, status) => ({ content, status, priority: 'high' });
    update({ sessionUpdate: 'plan', entries: [step('Read', 'in_progress'), step('Write', 'pending')] });
    update({ sessionUpdate: 'plan', entries: [step('Read', 'completed'), step('Write', 'in_progress')] });
  },
};

const METHODS = {
  initialize: () => ({ protocolVersion: oddity === 'future' ? 99 : 1, agentCapabilities: { loadSession: true } }),
  'session/new': () => (oddity === 'login' ? Promise.reject({ code: -32000, message: 'No key' }) : { sessionId }),
  // It claims to, and replays nothing.
  'session/load': () => ({}),
  async 'session/prompt'({ prompt: [{ text }] }) {
    await (PROMPTS[text] ?? (() => say(text)))();
    return text === 'crash' ? new Promise(() => undefined) : { stopReason: 'end_turn' };
  },
};

createInterface(process.stdin).on('line', (line) => {
  const { id, method, params, ...reply } = JSON.parse(line);
  if (!method) return onReply(reply);
  Promise.resolve(METHODS[method]?.(params)).then(
    (result) => id !== undefined && send({ id, result }),
    (error) => send({ id, error }),
  );
});
