import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** Text to say, or a tool to call. */
export type Block = string | { tool: string; input: object };
/** One answer of the model. `'hang'` never answers, which keeps the agent busy. */
export type Reply = Block[] | 'hang';

interface Message {
  role: string;
  content: string | { type: string; text?: string; content?: unknown }[];
}

export const bash = (command: string, description = 'Run a command'): Block => ({
  tool: 'Bash',
  input: { command, description },
});

const blocksOf = ({ content }: Message) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const textOf = (message: Message) => blocksOf(message).reduce((text, block) => text + (block.text ?? ''), '');

function stream(response: ServerResponse, blocks: Block[]) {
  const send = (type: string, fields: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const usage = { input_tokens: 1200, output_tokens: 42 };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
  });
  blocks.forEach((block, index) => {
    const [opening, delta] =
      typeof block === 'string'
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text: block },
          ]
        : [
            { type: 'tool_use', id: `toolu_${randomUUID().replaceAll('-', '')}`, name: block.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
          ];
    send('content_block_start', { index, content_block: opening });
    send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  });
  const callsTool = blocks.some((block) => typeof block !== 'string');
  send('message_delta', { delta: { stop_reason: callsTool ? 'tool_use' : 'end_turn' }, usage });
  send('message_stop', {});
  response.end();
}

/** A Messages API that answers from scripts. It doubles as a proxy that refuses everything. */
export async function startScriptedModel() {
  const scripts = new Map<string, Reply[]>();
  const heard: Message[][] = [];
  let title: string | undefined;

  function replyTo(messages: Message[]): Reply {
    let answered = 0;
    for (const message of messages.toReversed()) {
      if (message.role === 'assistant') answered += 1;
      if (message.role !== 'user') continue;
      const text = textOf(message);
      const prompts = [...scripts.keys()].filter((prompt) => text.includes(prompt));
      const newest = prompts.sort((a, b) => text.lastIndexOf(b) - text.lastIndexOf(a))[0];
      if (newest !== undefined) return scripts.get(newest)?.[answered] ?? ['Done.'];
    }
    return ['Done.'];
  }

  const server = createServer((request, response) => {
    if (!request.url?.startsWith('/v1/messages?')) return void response.writeHead(403).end();
    void json(request).then((body) => {
      const { messages, tools } = body as { messages: Message[]; tools?: unknown[] };
      if (!tools?.length) return stream(response, [JSON.stringify({ title })]);
      heard.push(messages);
      const reply = replyTo(messages);
      if (reply !== 'hang') stream(response, reply);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Gives `replies`, one after each round of tool results, to a prompt that contains `prompt`. */
    script(prompt: string, ...replies: Reply[]) {
      scripts.set(prompt, replies);
    },
    /** Sets the answer to the agent's request for a conversation title. */
    suggestTitle(text: string) {
      title = text;
    },
    /** Everything in the agent's latest request, as JSON text. */
    lastHeard: () => JSON.stringify(heard.at(-1) ?? []),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;
