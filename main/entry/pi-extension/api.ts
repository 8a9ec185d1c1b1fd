// The part of Pi's extension API that we use.

export interface Context {
  cwd: string;
  model: unknown;
  /** Of the current turn. */
  signal?: AbortSignal;
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  ui: { select(title: string, options: string[], extras: { signal: AbortSignal }): Promise<string | undefined> };
  isIdle(): boolean;
  abort(): void;
}

export interface ToolCall {
  toolName: string;
  toolCallId: string;
  /** Pi runs it as we leave it. */
  input: Record<string, unknown>;
}

export type Refusal = { block: true; reason: string };

interface Events {
  session_start: object;
  session_shutdown: object;
  before_agent_start: { prompt?: string };
  message_end: { message: unknown };
  turn_end: object;
  agent_settled: { aborted: boolean };
  ui_prompt_start: object;
  ui_prompt_end: object;
  tool_call: ToolCall;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendUserMessage(text: string): void;
  registerMcpServer(name: string, config: object): void;
}
