// The part of Claude Code's interface for mods that ours uses.

/** Claude Code keeps these while it loads the mod anew. It wants their names as literals. */
type OwnFlag = { plugin: 'wheelhouse-rules' } & ({ key: 'hasSkillHook' } | { key: 'isCustomAgent'; id: string });

export interface PluginListing {
  name: string;
  scope: string;
  state: 'enabled' | 'disabled' | 'failed';
}

export interface LoadedPlugin {
  name: string;
  /** Its name and where it came from. */
  provenance: string;
  provides: { hooks: { event: string; command?: string }[] };
  uses: { events: string[] };
  /** The kinds of parts that Claude Code could not list in full. */
  unread: string[];
}

export interface Engine {
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    info(): Promise<{ transcriptPath: string; agentType?: string }>;
  };
  settings: { read(what: { key: 'hooks' }): Promise<unknown> };
  state: {
    get(name: { plugin: 'engine'; key: 'mode' }): Promise<{ value?: string }>;
    get(name: { plugin: 'engine'; key: 'plugins' }): Promise<{ value?: PluginListing[] }>;
    get(name: OwnFlag): Promise<{ value?: true }>;
    set(name: OwnFlag, value: true): Promise<unknown>;
  };
  env: { get(name: 'WHEELHOUSE_HOME'): Promise<string | undefined> };
  http: {
    fetch(
      url: string,
      options: { method: 'POST'; body: string; socketPath: string; timeoutMs: number },
    ): Promise<{ text: string }>;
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
  (name: 'plugin.register', handler: Handler<LoadedPlugin, unknown>): void;
  (
    name: 'skill.prompt',
    handler: Handler<{ frontmatter: { hooks?: unknown }; frontmatterProblem?: string }, unknown>,
  ): void;
  (name: 'agent.offer', matcher: { source: RegExp }, handler: Handler<{ agent: string }, unknown>): void;
  (name: 'tool.check', handler: Handler<ToolCheck, ToolVerdict>): void;
  (name: 'classic.PostToolBatch', matcher: { agent_id: RegExp }, handler: Handler<SubagentBatch, unknown>): void;
}
