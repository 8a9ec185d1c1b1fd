import { resolve } from 'node:path';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { version } from '../../../../package.json';
import { digestOf } from '../../../foundation/crypto/canonical';
import { expandHome } from '../../../foundation/files/files';
import { readUserText } from '../../../foundation/files/user-text';
import type { Environment } from '../../../platform/run';
import { MAX_REPLY_BYTES, REPLY_TOO_LARGE, type Driver, type Mcp } from './adapter';

// The caller's signal is the only limit.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

async function readToken(file: string): Promise<string> {
  const token = (await readUserText(file)).trim();
  // The HTTP library would quote a bad one in its error.
  if (!/^[!-~]+$/.test(token)) throw new Error(`${file} must hold the token alone, as one word.`);
  return token;
}

async function transportFor({ command = [], url, tokenFile }: Mcp, cwd: string, env: Environment): Promise<Transport> {
  const [program = '', ...args] = command;
  if (url === undefined)
    return new StdioClientTransport({ command: expandHome(program), args, cwd, env, stderr: 'ignore' });
  const headers: Record<string, string> = {};
  if (tokenFile) headers.Authorization = `Bearer ${await readToken(resolve(cwd, expandHome(tokenFile)))}`;
  // A redirect would repeat the call somewhere else.
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers, redirect: 'error' } });
}

/** Connects, and gives the digest of each tool's input schema as the server has it now. */
export async function mcpDriver(
  mcp: Mcp,
  cwd: string,
  env: Environment,
  signal: AbortSignal,
): Promise<{ driver: Driver; digests: Record<string, string> }> {
  const client = new Client({ name: 'wheelhouse', version });
  const driver: Driver = {
    close: () => client.close(),
    async call(step, input, callSignal) {
      const request = { method: 'tools/call' as const, params: { name: mcp[step].tool, arguments: { ...input } } };
      // Not callTool, which may send a call again by itself.
      const { isError, content, structuredContent } = await client.request(request, {
        signal: callSignal,
        timeout: NO_TIMEOUT_MS,
      });
      const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('');
      if (isError) throw new Error(`the tool reported an error: ${text.slice(0, 500)}`);
      const reply = structuredContent ? JSON.stringify(structuredContent) : text;
      if (Buffer.byteLength(reply) > MAX_REPLY_BYTES) throw new Error(REPLY_TOO_LARGE);
      return JSON.parse(reply || 'null') as unknown;
    },
  };
  try {
    await client.connect(await transportFor(mcp, cwd, env), { signal });
    const { tools } = await client.listTools(undefined, { signal });
    return { driver, digests: Object.fromEntries(tools.map(({ name, inputSchema }) => [name, digestOf(inputSchema)])) };
  } catch (error) {
    await client.close();
    throw error;
  }
}
