// `wheelhouse mcp`: it connects for each call, and so outlives any number of restarts of the app.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../package.json';
import { toFailure } from '../../../shared/protocol/errors';
import { AGENT_FLAG, MCP_SERVER_NAME } from '../../agents/mcp-server';
import { dataFolder } from '../../foundation/files/data-folder';
import { keepAwake, sleepWhenIdle } from './sleep';
import { callPatiently, toolsFor } from './tools';

const FOR_AGENTS =
  'Tools of Wheelhouse, the cockpit that you run in: for a task, goal or review that you were assigned, for the other agents of your workspace, and for long commands, unattended runs, schedules and recoverable operations.';
const FOR_ASSISTANTS =
  'Tools of Wheelhouse, which runs the user’s coding agents. "capabilities" gives your workspace’s folder and the agents that you may start. Hand work over with "send", or with "session_new" and then "send". Call "turn_wait" with a timeout of about 30 seconds until the turn has ended: its "result.message" is the answer. Answer its "questions" with "turn_respond". Only the user can allow an agent’s request, in Wheelhouse, so tell them when one waits.';

const mayBeIntegration = Boolean(process.env.WHEELHOUSE_TOKEN) && !process.argv.includes(AGENT_FLAG);
const tools = await toolsFor(dataFolder(), mayBeIntegration);
const instructions = tools.some(({ isAgents }) => !isAgents) ? FOR_ASSISTANTS : FOR_AGENTS;
const server = new McpServer({ name: MCP_SERVER_NAME, version }, { instructions });
const asText = (value: unknown): { type: 'text'; text: string }[] => [{ type: 'text', text: JSON.stringify(value) }];

for (const tool of tools) {
  const { name, summary, writes, inputSchema } = tool;
  const annotations = { readOnlyHint: !writes, destructiveHint: false, openWorldHint: false };
  server.registerTool(name, { description: summary, inputSchema, annotations }, (input, { mcpReq }) =>
    keepAwake(callPatiently(dataFolder(), tool, input, mcpReq.signal)).then(
      (value) => ({ content: asText(value) }),
      (error: unknown) => ({
        content: asText({ error: toFailure(error) }),
        isError: toFailure(error).code !== 'WAIT_TIMEOUT',
      }),
    ),
  );
}
// A call that waits for the app would otherwise outlive its agent.
process.stdin.on('end', () => process.exit(0));
sleepWhenIdle();
await server.connect(new StdioServerTransport());
process.stdin.resume();
