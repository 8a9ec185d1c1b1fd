// `wheelhouse mcp`: it connects for each call, and so outlives any number of restarts of the app.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../package.json';
import { toFailure } from '../../../shared/protocol/errors';
import { MCP_SERVER_NAME, RULE_CHECK_FLAG } from '../../agents/mcp-server';
import { dataFolder } from '../../foundation/files/data-folder';
import { registerRuleCheck } from './rule-check';
import { callPatiently, toolInputOf, TOOLS } from './tools';

const instructions =
  'Tools of Wheelhouse, the cockpit that you run in: for a task, goal or review that you were assigned, and for long commands, unattended runs, schedules and recoverable operations.';
const server = new McpServer({ name: MCP_SERVER_NAME, version }, { instructions });
const asText = (value: unknown): { type: 'text'; text: string }[] => [{ type: 'text', text: JSON.stringify(value) }];

for (const tool of TOOLS) {
  const { name, command, summary, writes } = tool;
  const annotations = { readOnlyHint: !writes, destructiveHint: false, openWorldHint: false };
  server.registerTool(
    name,
    { description: summary, inputSchema: toolInputOf(tool), annotations },
    (input, { mcpReq }) =>
      callPatiently(dataFolder(), command, input, mcpReq.signal).then(
        (value) => ({ content: asText(value) }),
        (error: unknown) => ({
          content: asText({ error: toFailure(error) }),
          isError: toFailure(error).code !== 'WAIT_TIMEOUT',
        }),
      ),
  );
}
if (process.argv.includes(RULE_CHECK_FLAG)) registerRuleCheck(server, dataFolder());
// A call that waits for the app would otherwise outlive its agent.
process.stdin.on('end', () => process.exit(0));
await server.connect(new StdioServerTransport());
