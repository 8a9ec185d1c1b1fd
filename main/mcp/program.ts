// `wheelhouse mcp`: it connects for each call, and so outlives any number of restarts of the app.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { toFailure } from '../../shared/errors';
import { MCP_SERVER_NAME } from '../agents/mcp-server';
import { dataFolder } from '../system/data-folder';
import { callPatiently, TOOLS } from './tools';

const instructions = 'Tools for Wheelhouse tasks. Use them when a message assigns you a task, a goal or a review.';
const server = new McpServer({ name: MCP_SERVER_NAME, version }, { instructions });
const asText = (value: unknown): { type: 'text'; text: string }[] => [{ type: 'text', text: JSON.stringify(value) }];

for (const { name, command, summary, input: inputSchema, writes } of TOOLS) {
  const annotations = { readOnlyHint: !writes, destructiveHint: false, openWorldHint: false };
  server.registerTool(name, { description: summary, inputSchema, annotations }, (input, { mcpReq }) =>
    callPatiently(dataFolder(), command, input, mcpReq.signal).then(
      (value) => ({ content: asText(value) }),
      (error: unknown) => ({ content: asText({ error: toFailure(error) }), isError: true }),
    ),
  );
}
// A call that waits for the app would otherwise outlive its agent.
process.stdin.on('end', () => process.exit(0));
await server.connect(new StdioServerTransport());
