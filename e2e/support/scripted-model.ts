import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { DIALECTS, THINK, type Block, type Body, type Message } from './model-dialects';

/**
 * One answer of the model. `'hang'` never answers, which keeps the agent busy. `'fail'` is an API error, `'login'` a
 * refused key, and `resetsAt` a usage limit.
 */
export type Reply = Block[] | 'hang' | 'fail' | 'login' | { resetsAt: number };

/** Claude Code reads these only with a subscription. */
const PLAN_USE = new Headers({
  'anthropic-ratelimit-unified-status': 'allowed',
  'anthropic-ratelimit-unified-5h-utilization': '0.25',
  'anthropic-ratelimit-unified-5h-reset': String(Math.ceil(Date.now() / 1_000) + 4 * 3_600),
});

function refuse(response: ServerResponse, reply: Exclude<Reply, Block[] | 'hang'>) {
  const send = (status: number, error: object, headers = {}) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify({ error }));
  if (reply === 'fail') return send(400, { message: 'scripted failure' });
  const final = { 'x-should-retry': 'false' };
  if (reply === 'login') return send(401, { type: 'authentication_error', message: 'invalid x-api-key' }, final);
  const seconds = Math.ceil(reply.resetsAt / 1_000);
  send(
    429,
    {
      ...{ type: 'usage_limit_reached', message: 'Rate limit reached', resets_at: seconds },
      ...(/generateContent/i.test(response.req.url ?? '') && { code: 429 }),
      // Gemini tries again for minutes, unless the quota is the day's.
      details: [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'PerDay' }] }],
    },
    {
      ...final,
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': seconds,
      'x-codex-primary-used-percent': 100,
      'x-codex-primary-window-minutes': 300,
      'x-codex-primary-reset-at': seconds,
    },
  );
}

/** A function is given the prompt, and may make the agent wait. */
type Line = Reply | ((prompt: string) => Reply | Promise<Reply>);

export const bash = (command: string, description = 'Run a command'): Block => ({
  tool: 'Bash',
  input: { command, description },
});

/** Reasoning, for Claude Code and Codex. */
export const think = (text: string): Block => ({ tool: THINK, input: { text } });

export const write = (file_path: string, content: string): Block => ({ tool: 'Write', input: { file_path, content } });

const blocksOf = ({ content }: Message) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const textOf = (message: Message) => blocksOf(message).reduce((text, block) => text + (block.text ?? ''), '');

/** A model for every agent, which answers from scripts. It doubles as a proxy that refuses everything. */
export async function startScriptedModel() {
  const scripts = new Map<string, Line[]>();
  const heard: Message[][] = [];
  const answers = new Map<string, number>();
  let title: string | undefined;
  let lastBody: unknown;

  async function replyTo(messages: Message[]): Promise<Reply> {
    let answered = 0;
    for (const message of messages.toReversed()) {
      if (message.role === 'assistant') answered += 1;
      if (message.role !== 'user') continue;
      const text = textOf(message);
      const prompts = [...scripts.keys()].filter((prompt) => text.includes(prompt));
      const newest = prompts.sort((a, b) => text.lastIndexOf(b) - text.lastIndexOf(a))[0];
      if (newest === undefined) continue;
      const line = scripts.get(newest)?.[answered] ?? ['Done.'];
      const reply = typeof line === 'function' ? await line(text) : line;
      answers.set(newest, answered + 1);
      return reply;
    }
    return ['Done.'];
  }

  const server = createServer((request, response) => {
    const dialect = DIALECTS.find(({ path }) => path.test(request.url ?? ''));
    if (!dialect) return void response.writeHead(403).end();
    const { read, stream, titleAsJson } = dialect;
    void (json(request) as Promise<Body>).then(async (body) => {
      const conversation = read(body);
      if (!conversation) return stream(response, [titleAsJson ? JSON.stringify({ title }) : (title ?? '')], body);
      heard.push(conversation);
      lastBody = body;
      const reply = await replyTo(conversation);
      response.setHeaders(PLAN_USE);
      if (Array.isArray(reply)) stream(response, reply, body);
      else if (reply !== 'hang') refuse(response, reply);
    });
  });
  server.on('connect', (_request, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Gives `replies`, one after each round of tool results, to a prompt that contains `prompt`. */
    script(prompt: string, ...replies: Line[]) {
      scripts.set(prompt, replies);
    },
    /** How far that script has got. */
    answered: (prompt: string) => answers.get(prompt) ?? 0,
    /** Sets the answer to the agent's request for a conversation title. */
    suggestTitle(text: string) {
      title = text;
    },
    /** Everything in the agent's latest request, as JSON text. */
    lastHeard: () => JSON.stringify(heard.at(-1) ?? []),
    /** That request as it came, with its model and images. */
    lastRequest: () => JSON.stringify(lastBody),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
