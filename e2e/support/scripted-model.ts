import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** Text to say, or a tool to call. */
export type Block = string | { tool: string; input: object };
/** One answer of the model. `'hang'` never answers, which keeps the agent busy; `'fail'` is an API error. */
export type Reply = Block[] | 'hang' | 'fail';

interface Message {
  role: string;
  content: string | { type: string; text?: string; content?: unknown }[];
}

interface Body {
  messages: Message[];
  input: (Message & { type: string })[];
  tools?: unknown[];
  text?: { format?: unknown };
}

export const bash = (command: string, description = 'Run a command'): Block => ({
  tool: 'Bash',
  input: { command, description },
});

const blocksOf = ({ content }: Message) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const textOf = (message: Message) => blocksOf(message).reduce((text, block) => text + (block.text ?? ''), '');

function eventSender(response: ServerResponse) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return (type: string, fields: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}

function streamMessage(response: ServerResponse, blocks: Block[]) {
  const send = eventSender(response);
  const usage = { input_tokens: 1200, output_tokens: 42 };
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

/** The same blocks for Codex, which speaks the Responses API. `Bash` becomes a command that needs approval. */
function streamResponse(response: ServerResponse, blocks: Block[]) {
  const send = eventSender(response);
  const id = `resp_${randomUUID()}`;
  send('response.created', { response: { id } });
  for (const block of blocks) {
    if (typeof block === 'string') {
      const item = {
        type: 'message',
        role: 'assistant',
        id: `msg_${randomUUID()}`,
        content: [{ type: 'output_text', text: block }],
      };
      send('response.output_item.done', { item });
      continue;
    }
    const { command, description } = block.input as Record<string, string>;
    const [namespace, name] = block.tool.includes('.') ? block.tool.split('.') : [undefined, block.tool];
    const call =
      name === 'Bash'
        ? {
            name: 'exec_command',
            arguments: JSON.stringify({
              cmd: command,
              sandbox_permissions: 'require_escalated',
              justification: description,
            }),
          }
        : { name, namespace, arguments: JSON.stringify(block.input) };
    send('response.output_item.done', { item: { type: 'function_call', call_id: `call_${randomUUID()}`, ...call } });
  }
  send('response.completed', {
    response: { id, usage: { input_tokens: 1200, output_tokens: 42, total_tokens: 1242 } },
  });
  response.end();
}

/** A Responses conversation as messages, with each round of tool results standing for one answer of the model. */
function asMessages(input: (Message & { type: string })[]): Message[] {
  return input.flatMap((item, index) => {
    if (item.role === 'user') return [item];
    const next = input[index + 1];
    const endsRound = item.type === 'function_call_output' ? next?.type !== item.type : next?.role === 'user';
    return endsRound ? [{ role: 'assistant', content: JSON.stringify(item) }] : [];
  });
}

/** A model for Claude Code and Codex that answers from scripts. It doubles as a proxy that refuses everything. */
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
    const forCodex = request.url === '/v1/responses';
    if (!forCodex && !request.url?.startsWith('/v1/messages?')) return void response.writeHead(403).end();
    const stream = forCodex ? streamResponse : streamMessage;
    void json(request).then((body) => {
      const { messages, input, tools, text } = body as Body;
      if (forCodex ? text?.format : !tools?.length) return stream(response, [JSON.stringify({ title })]);
      const conversation = forCodex ? asMessages(input) : messages;
      heard.push(conversation);
      const reply = replyTo(conversation);
      if (reply === 'fail') response.writeHead(400).end(JSON.stringify({ error: { message: 'scripted failure' } }));
      else if (reply !== 'hang') stream(response, reply);
    });
  });
  server.on('connect', (_request, socket) => socket.destroy());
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
