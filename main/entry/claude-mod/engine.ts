// The part of Claude Code's interface for mods that ours uses.

export interface Engine {
  session: { id(): Promise<string>; cwd(): Promise<string>; info(): Promise<{ transcriptPath: string }> };
  state: { get(name: { plugin: 'engine'; key: 'mode' }): Promise<{ value?: string }> };
  mcp: {
    call(
      server: string,
      tool: string,
      input: object,
      options: { asApp: true },
    ): Promise<{ isError?: boolean; content: { text?: string }[] }>;
  };
}

export interface ToolCheck {
  tool: string;
  input: unknown;
  /** Absent when a plugin only asks what the verdict would be. */
  tool_use_id?: string;
  agentId?: string;
  /** Who would answer an `ask`. */
  approver?: string;
}

export interface ToolVerdict {
  decision: 'allow' | 'ask' | 'deny';
  reason?: string;
  /** These name the rule, hook, setting, plugin or organization's limit behind it. */
  rule?: string;
  hook?: string;
  setting?: string;
  plugin?: string;
  ceiling?: string;
}

export interface SubagentBatch {
  agent_id: string;
  agent_type?: string;
  permission_mode?: string;
}

type Handler<Event, Result> = (
  $: Engine,
  event: Event,
  next: ((event: Event) => Promise<Result>) & { origin: { plugin: string } },
) => Promise<Result>;

export interface On {
  (name: 'tool.check', handler: Handler<ToolCheck, ToolVerdict>): void;
  (name: 'classic.PostToolBatch', matcher: { agent_id: RegExp }, handler: Handler<SubagentBatch, unknown>): void;
}
