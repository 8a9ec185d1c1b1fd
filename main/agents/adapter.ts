import { z } from 'zod';
import type { Decision, RequestDetail } from '../../shared/model/approval';
import type { HookCall } from '../../shared/model/hook';
import type { Activity } from '../../shared/model/session';
import { Incarnation } from '../identity/process-info';
import type { DataFolder } from '../system/data-folder';
import type { Environment } from '../system/run';
import type { Terminal } from '../terminals/terminal';

/** How a session was started. It is stored, and handed back to the adapter after a restart. */
export const Launch = z.object({
  program: z.string(),
  /** By the agent's own name for it; null passes none. */
  mode: z.string().nullable(),
  /** The conversation id that the agent was told to use. */
  nativeId: z.string().nullable(),
  configHome: z.string().nullable(),
});
export type Launch = z.infer<typeof Launch>;

/** Which process holds which of the agent's conversations, and what says so. */
export const Binding = z.object({ process: Incarnation, nativeId: z.string(), source: z.string() });
export type Binding = z.infer<typeof Binding>;

export interface LaunchRequest {
  program: string;
  mode: string | null;
  prompt: string | null;
  environment: Environment;
  folder: DataFolder;
}

export interface LaunchPlan extends Pick<Launch, 'nativeId' | 'configHome'> {
  argv: string[];
}

/** What an agent was seen to do. Absent fields stay as they were. */
export interface Observation {
  binding?: Binding;
  activity?: Activity;
  /** What the dialog asks; goes with `waiting`. */
  dialog?: string;
  mode?: string;
  /** The first prompt serves as a title until the agent names the conversation. */
  title?: { text: string; source: 'prompt' | 'agent' };
  finishedWork?: true;
}

export interface WatchedSession {
  readonly terminal: Terminal;
  readonly launch: Launch;
  readonly binding: Binding | null;
  report(observation: Observation): void;
}

/** A request for permission, as stored: enough to follow it again after a restart. */
export const AgentRequest = z.object({
  id: z.string(),
  askedAt: z.number(),
  /** The process that waits for the answer. Once it is gone, nobody does. */
  asker: Incarnation,
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  cwd: z.string().nullable(),
  subagent: z.object({ id: z.string(), type: z.string() }).nullable(),
  callId: z.string().nullable(),
  transcript: z.string().nullable(),
});
export type AgentRequest = z.infer<typeof AgentRequest>;

export interface Answer {
  decision: Decision;
  reason: string | null;
}

/** The way back to the process that asks. */
export interface ReplyChannel {
  readonly closed: AbortSignal;
  /** Null leaves the matter to the agent's own dialog. */
  reply(answer: Answer | null): void;
}

export interface IncomingRequest {
  request: AgentRequest;
  detail: RequestDetail;
  channel: ReplyChannel;
}

/** What the agent's own records say became of a request. */
export interface Verdict {
  /** Null when they show only that it is no longer open. */
  decision: Decision | null;
  /** Null when they do not say where the answer came from. */
  via: 'channel' | 'terminal' | null;
}

export interface RequestWatcher {
  /** Reads the records now. Null while they show the request as open. */
  verdict(): Promise<Verdict | null>;
  dispose(): void;
}

export interface AgentWatcher {
  /** Reads the agent's state now and reports it. A hook that has not been checked yet may come along as evidence. */
  refresh(hook?: HookCall): Promise<void>;
  /** A hook from the bound process and conversation. */
  onHook?(hook: HookCall): void;
  onKeys?(keys: string): void;
  watchRequest?(request: AgentRequest, onChange: () => void): RequestWatcher;
  dispose(): void;
}

/** Everything that differs between agents. Nothing outside an adapter switches on an agent's name. */
export interface AgentAdapter {
  name: string;
  label: string;
  description: string;
  installHint: string | null;
  /** Its own mode names and their labels. */
  modes: Record<string, string>;
  /** Which of them means "ask me before acting"; null if it never asks. */
  askMode: string | null;
  /** Variables that it sets for its children. An agent that inherits them takes itself for one. */
  markers: RegExp | null;
  stopSignals: NodeJS.Signals[];
  locate(environment: Environment, folder: DataFolder): Promise<string | null>;
  plan(request: LaunchRequest): Promise<LaunchPlan> | LaunchPlan;
  watch(session: WatchedSession): AgentWatcher;
}
