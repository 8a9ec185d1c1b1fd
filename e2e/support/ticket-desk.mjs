// An outside service that files tickets in a folder, as a command or as an MCP server over stdio or HTTP.
// Files in that folder steer it: `account`, `token`, `new-schema`, and `fault`, which says what its next filing does.
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';

const [folder, way] = process.argv.slice(2);
// A command starts for every step, and these take most of a start.
const isServer = way === 'stdio' || way === 'http';
const { createMcpHandler, McpServer } = isServer ? await import('@modelcontextprotocol/server') : {};
const z = isServer ? await import('zod') : undefined;
const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
const tickets = () =>
  read('tickets')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const STEPS = {
  async execute({ key, title }) {
    const fault = read('fault');
    if (fault) renameSync(join(folder, 'fault'), join(folder, 'last-fault'));
    appendFileSync(join(folder, 'calls'), `${key}\n`);
    if (fault === 'refuse') throw new Error('The desk is closed');
    const ticket = { key, title: fault === 'garble' ? 'Something else' : title, number: tickets().length + 1 };
    appendFileSync(join(folder, 'tickets'), `${JSON.stringify(ticket)}\n`);
    if (fault === 'crash') process.exit(1);
    if (fault === 'hang') await new Promise(() => globalThis.setInterval(() => undefined, 1_000));
    return { ticket, ...(fault === 'flood' && { padding: 'x'.repeat(1_100_000) }) };
  },
  query: ({ key }) => ({ ticket: tickets().find((each) => each.key === key) ?? null }),
  identity: () => ({ user: { login: read('account') || 'shop' } }),
};

function mcpServer() {
  const server = new McpServer({ name: 'desk', version: '1' });
  const key = z.string();
  const title = read('new-schema') ? z.string().max(10) : z.string();
  for (const [step, shape] of Object.entries({ execute: { key, title }, query: { key }, identity: {} })) {
    server.registerTool(step, { inputSchema: z.object(shape) }, async (input) => ({
      content: [{ type: 'text', text: JSON.stringify(await STEPS[step](input)) }],
    }));
  }
  return server;
}

if (way === 'stdio') {
  const { StdioServerTransport } = await import('@modelcontextprotocol/server/stdio');
  await mcpServer().connect(new StdioServerTransport());
} else if (way === 'http') {
  process.stdin.on('end', () => process.exit()).resume();
  const handler = createMcpHandler(mcpServer);
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    if (headers.authorization !== `Bearer ${read('token').trim()}`) return response.writeHead(401).end();
    const body = method === 'POST' ? JSON.stringify(await json(request)) : undefined;
    const reply = await handler.fetch(new globalThis.Request('http://127.0.0.1/', { method, headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    return reply.body ? Readable.fromWeb(reply.body).pipe(response) : response.end();
  });
  server.listen(0, '127.0.0.1', () => writeFileSync(join(folder, 'url'), `http://127.0.0.1:${server.address().port}/`));
} else {
  console.log(JSON.stringify(await STEPS[way](await json(process.stdin))));
}
