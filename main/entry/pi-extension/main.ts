// The extension that Pi is launched with. It reports through the hook protocol, and takes messages on a socket.
import type { Server, Socket } from 'node:net';
import { ASK_MODE } from '../../../shared/features/agents/model';
import { serial } from '../../../shared/lib/serial';
import { HolderCall } from '../../agents/acp/holder-protocol';
import { Hooks } from '../../agents/hooks/client';
import { mcpEntry } from '../../agents/mcp-command';
import { MCP_SERVER_NAME } from '../../agents/mcp-server';
import { BUSY, DIALOG } from '../../agents/paste-turn';
import { Message, textOf } from '../../agents/pi/log';
import { ExtensionSettings, SETTINGS_VARIABLE } from '../../agents/pi/settings';
import { readLines } from '../../foundation/api/lines';
import { listenAt } from '../../foundation/api/named-pipe';
import type { Context, Pi } from './api';
import { guard } from './permission';

/** Our tools wait for the operator, or for other agents. */
const TOOL_TIMEOUT_SECONDS = 86_400;

/** Pi calls this again for each conversation that it switches to. */
export default function extend(pi: Pi): void {
  const { launcher, socket, mode } = ExtensionSettings.parse(JSON.parse(process.env[SETTINGS_VARIABLE] ?? ''));
  const oneAtATime = serial();
  let hooks: Hooks;
  let server: Server | undefined;
  let lastReply: Message | undefined;
  let hasDialog = false;

  function obstacle(context: Context): string | null {
    if (hasDialog) return DIALOG;
    if (!context.model) return 'It has no model. Type /login in its terminal';
    return context.isIdle() ? null : BUSY;
  }

  function answer(call: HolderCall, context: Context): unknown {
    if (call.type === 'cancel') return context.abort();
    if (call.type !== 'prompt') return obstacle(context);
    const refusal =
      call.nativeId === context.sessionManager.getSessionId() ? obstacle(context) : 'It holds another conversation';
    if (refusal) throw new Error(refusal);
    return pi.sendUserMessage(call.text);
  }

  function accept(connection: Socket, context: Context): void {
    const reply = (body: object): void => void connection.end(JSON.stringify(body));
    connection.on('error', () => undefined);
    readLines(connection, (line) => {
      try {
        reply({ value: answer(HolderCall.parse(JSON.parse(line)), context) });
      } catch (error) {
        reply({ error: (error as Error).message });
      }
    });
  }

  pi.registerMcpServer(MCP_SERVER_NAME, {
    ...mcpEntry({ launcher }),
    exposure: 'direct',
    timeout: TOOL_TIMEOUT_SECONDS,
  });

  pi.on('session_start', async (_event, context) => {
    const { sessionManager, cwd } = context;
    const conversation = {
      session_id: sessionManager.getSessionId(),
      transcript_path: sessionManager.getSessionFile(),
    };
    hooks = new Hooks(launcher, { ...conversation, cwd, permission_mode: mode });
    server = await listenAt(socket, (connection) => accept(connection, context));
    hooks.report({ hook_event_name: 'SessionStart' });
  });
  pi.on('session_shutdown', () => void server?.close());
  pi.on('ui_prompt_start', () => void (hasDialog = true));
  pi.on('ui_prompt_end', () => void (hasDialog = false));

  pi.on('before_agent_start', ({ prompt }) => {
    lastReply = undefined;
    hooks.report({ hook_event_name: 'UserPromptSubmit', prompt });
  });
  pi.on('message_end', (event) => {
    const message = Message.safeParse(event.message).data;
    if (message?.role === 'assistant') lastReply = message;
  });
  // Any hook makes the cockpit read what the log has gained.
  pi.on('turn_end', () => {
    if (lastReply?.stopReason === 'toolUse') hooks.report({ hook_event_name: 'PostToolUse' });
  });
  pi.on('agent_settled', ({ aborted }) => {
    const error = !aborted && lastReply?.stopReason === 'error' ? (lastReply.errorMessage ?? '') : undefined;
    hooks.report({
      hook_event_name: error === undefined ? 'Stop' : 'StopFailure',
      last_assistant_message: error ?? ((lastReply && textOf(lastReply)) || undefined),
      interrupted: aborted,
    });
  });
  if (mode === ASK_MODE) pi.on('tool_call', (call, context) => oneAtATime(() => guard(call, context, hooks, launcher)));
}
