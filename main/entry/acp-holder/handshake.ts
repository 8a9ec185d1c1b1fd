import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import {
  methods,
  PROTOCOL_VERSION,
  type ClientContext,
  type InitializeResponse,
  type McpServer,
  type NewSessionResponse,
} from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { version } from '../../../package.json';
import type { HolderSettings } from '../../agents/acp/holder-protocol';
import { mcpCommand } from '../../agents/mcp-command';
import { MCP_SERVER_NAME, MCP_VARIABLES } from '../../agents/mcp-server';
import { describeFailure, needsLogin } from './failure';
import type { Journal } from './journal';
import type { Options } from './options';

const { session } = methods.agent;
// Forking is not yet a stable part of ACP, so the SDK's stable types lack it.
const FORK = 'session/fork';
const OffersFork = z.object({ fork: z.object({}) });

export interface Handshake {
  agent: ClientContext;
  settings: HolderSettings;
  options: Options;
  journal: Journal;
  /** Whether the agent has replayed any of a conversation. */
  hasReplayed(): boolean;
}

function ourTools(): McpServer[] {
  const env = MCP_VARIABLES.map((name) => ({ name, value: process.env[name] ?? '' }));
  return [{ name: MCP_SERVER_NAME, ...mcpCommand({ launcher: process.env.WHEELHOUSE_CLI ?? '' }), env }];
}

/** Names the step in its error, unless a login is missing. */
function step<Result>(failure: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    throw needsLogin(error) ? error : new Error(`${failure}: ${describeFailure(error)}`);
  });
}

async function greet({
  agent,
}: Handshake): Promise<Record<'canLoad' | 'canResume' | 'canFork' | 'takesImages', boolean>> {
  const clientInfo = { name: 'wheelhouse', version };
  const reply = await agent.request<InitializeResponse>(methods.agent.initialize, {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
    clientInfo,
  });
  if (reply.protocolVersion !== PROTOCOL_VERSION)
    throw new Error(`it speaks version ${reply.protocolVersion} of ACP, and Wheelhouse speaks ${PROTOCOL_VERSION}`);
  const { loadSession, sessionCapabilities, promptCapabilities } = reply.agentCapabilities ?? {};
  return {
    canLoad: Boolean(loadSession),
    canResume: Boolean(sessionCapabilities?.resume),
    canFork: OffersFork.safeParse(sessionCapabilities).success,
    takesImages: Boolean(promptCapabilities?.image),
  };
}

async function begin({ agent, options, settings: { fork } }: Handshake): Promise<string> {
  const where = { cwd: process.cwd(), mcpServers: ourTools() };
  const reply = await (fork
    ? agent.request<NewSessionResponse>(FORK, { ...where, sessionId: fork })
    : agent.request<NewSessionResponse>(session.new, where));
  if (typeof reply.sessionId !== 'string' || !reply.sessionId) throw new Error('it named none');
  if (reply.sessionId === fork) throw new Error('it named the one that it was to fork');
  options.take(reply);
  return reply.sessionId;
}

async function load(handshake: Handshake, sessionId: string, can: Awaited<ReturnType<typeof greet>>): Promise<string> {
  if (!can.canLoad && !can.canResume) throw new Error('this agent cannot load conversations');
  const where = { sessionId, cwd: process.cwd(), mcpServers: ourTools() };
  handshake.options.take((await handshake.agent.request(can.canLoad ? session.load : session.resume, where)) ?? {});
  // The SDK hands over notifications a little after the reply that followed them.
  await nextTurnOfLoop();
  if (can.canLoad && !handshake.hasReplayed()) throw new Error('it came back empty');
  return sessionId;
}

/** Agents forget their mode on a load. Going on in another one could mean acting without asking, so that fails. */
async function applyChoices({ agent, settings, options, journal }: Handshake, sessionId: string): Promise<void> {
  const modeId = options.list.find(({ isMode }) => isMode)?.id ?? 'mode';
  const { [modeId]: mode = settings.mode, ...others } = settings.options;
  if (mode !== null) await step('Its mode could not be set', options.set(agent, sessionId, modeId, mode));
  for (const [id, value] of Object.entries(others)) {
    await options.set(agent, sessionId, id, value).catch((error: unknown) => {
      journal.add({
        type: 'notice',
        level: 'error',
        text: `An option was not applied. ${describeFailure(error)}.`,
      });
    });
  }
}

/** Resolves once the agent is ready in the chosen mode. */
export async function shakeHands(handshake: Handshake): Promise<{ sessionId: string; takesImages: boolean }> {
  const wanted = handshake.settings.load;
  const can = await step('The ACP handshake failed', greet(handshake));
  const sessionId = await (wanted === null
    ? step('It could not start a conversation', begin(handshake))
    : step('Its context is lost, so start a new session. The conversation did not load', load(handshake, wanted, can)));
  await applyChoices(handshake, sessionId);
  if (can.canFork) handshake.journal.add({ type: 'can-fork' });
  return { sessionId, takesImages: can.takesImages };
}
