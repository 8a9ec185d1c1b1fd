import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';

/** Text to say, or a tool to call. `Bash` and `Write` are put in each agent's own terms. */
export type Block = string | { tool: string; input: object };

/** A block with this name is no call, but the model's reasoning. */
export const THINK = '(think)';
const thoughtIn = (block: Block) =>
  typeof block !== 'string' && block.tool === THINK && (block.input as { text: string }).text;

export interface Message {
  role: string;
  content: string | { type: string; text?: string; content?: unknown }[];
}

export interface Body {
  messages: Message[];
  input: (Message & { type: string })[];
  contents: { role: string; parts: { text?: string }[] }[];
  tools?: { function?: { name: string; parameters?: { properties?: object } } }[];
  text?: { format?: unknown };
}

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
    const thinking = thoughtIn(block);
    if (thinking) {
      send('content_block_start', { index, content_block: { type: 'thinking', thinking: '', signature: '' } });
      send('content_block_delta', { index, delta: { type: 'thinking_delta', thinking } });
      send('content_block_delta', { index, delta: { type: 'signature_delta', signature: 'c2lnbmVk' } });
      return send('content_block_stop', { index });
    }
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
  const callsTool = blocks.some((block) => typeof block !== 'string' && !thoughtIn(block));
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
    if (thoughtIn(block)) {
      const summary = [{ type: 'summary_text', text: thoughtIn(block) }];
      send('response.output_item.done', { item: { type: 'reasoning', id: `rs_${randomUUID()}`, summary } });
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

function streamEvents(response: ServerResponse, events: unknown[]) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(
    events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join(''),
  );
}

/** In two pieces, as a stream would bring it. */
const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

const OWN_TOOLS: Record<string, string[]> = {
  Bash: ['run_shell_command'],
  Write: ['write_file', 'create'],
  Read: ['read_file', 'view'],
};
const OWN_FIELDS: Record<string, string[]> = { file_path: ['filePath', 'path'], content: ['file_text'] };

/** A call by the names of the tools that the agent offers. */
function inOwnTerms({ tool, input }: Exclude<Block, string>, { tools = [] }: Body) {
  const names = [tool, tool.toLowerCase(), ...(OWN_TOOLS[tool] ?? [])];
  const offered = tools.find((each) => names.includes(each.function?.name ?? ''))?.function;
  const fields = Object.entries(input).map(([field, value]) => [
    OWN_FIELDS[field]?.find((own) => own in (offered?.parameters?.properties ?? {})) ?? field,
    value,
  ]);
  return { name: offered?.name ?? tool.toLowerCase(), arguments: JSON.stringify(Object.fromEntries(fields)) };
}

/** For the agents that speak Chat Completions. */
function streamCompletion(response: ServerResponse, blocks: Block[], body: Body) {
  const deltas = blocks.flatMap((block, index): object[] => {
    if (typeof block === 'string') return halves(block).map((content) => ({ content }));
    const call = inOwnTerms(block, body);
    return [{ tool_calls: [{ index, id: `call_${randomUUID()}`, type: 'function', function: call }] }];
  });
  const reason = blocks.some((block) => typeof block !== 'string') ? 'tool_calls' : 'stop';
  streamEvents(response, [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
    {
      choices: [{ index: 0, delta: {}, finish_reason: reason }],
      usage: { prompt_tokens: 1200, completion_tokens: 42 },
    },
    '[DONE]',
  ]);
}

function streamCandidates(response: ServerResponse, blocks: Block[]) {
  const names: Record<string, string> = { Bash: 'run_shell_command', Write: 'write_file', Read: 'read_file' };
  const parts = blocks.flatMap((block): object[] =>
    typeof block === 'string'
      ? halves(block).map((text) => ({ text }))
      : [{ functionCall: { name: names[block.tool] ?? block.tool, args: block.input } }],
  );
  const last = { finishReason: 'STOP' };
  const usageMetadata = { promptTokenCount: 1200, candidatesTokenCount: 42, totalTokenCount: 1242 };
  streamEvents(
    response,
    parts.map((part) => ({
      candidates: [{ content: { role: 'model', parts: [part] }, ...(part === parts.at(-1) && last) }],
      usageMetadata,
    })),
  );
}

interface Dialect {
  path: RegExp;
  /** The conversation so far, or null for a request for its title. */
  read(body: Body): Message[] | null;
  stream(response: ServerResponse, blocks: Block[], body: Body): void;
  titleAsJson?: boolean;
}

const withTools = ({ tools, messages }: Body) => (tools?.length ? messages : null);

export const DIALECTS: Dialect[] = [
  { path: /^\/v1\/messages\?/, read: withTools, stream: streamMessage, titleAsJson: true },
  {
    path: /^\/v1\/responses$/,
    read: ({ text, input }) => (text?.format ? null : asMessages(input)),
    stream: streamResponse,
    titleAsJson: true,
  },
  { path: /^\/v1\/chat\/completions$/, read: withTools, stream: streamCompletion },
  {
    path: /:streamGenerateContent/,
    read: ({ contents }) =>
      contents.map(({ role, parts }) => ({
        role: role === 'model' ? 'assistant' : role,
        content: parts.map((part) => ({ type: 'text', ...part })),
      })),
    stream: streamCandidates,
  },
];
