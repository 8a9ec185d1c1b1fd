import * as z from 'zod';
import { Grant, type Approval, type Decision, type RequestDetail } from '../../shared/features/approvals/model';
import { Incarnation } from '../platform/process-info';
import type { Binding } from './identity/verify';

/** What an answer can carry besides its decision, where the agent allows. */
export const Extra = z.enum(['reason', 'stop', 'edit']);
export type Extra = z.infer<typeof Extra>;

/** A request for permission, as stored: enough to follow it again after a restart. */
export const AgentRequest = z.object({
  id: z.string(),
  /** By `mod` it comes before the agent's dialog, and is recorded only if a rule allows it. */
  channel: z.enum(['hook', 'mod', 'server', 'keys', 'acp', 'trust', 'cockpit']),
  /** The conversation that asks, when that may not be the one that the session holds now. */
  nativeId: z.string().optional(),
  askedAt: z.number(),
  /** The process that waits for the answer. Once it is gone, nobody does. */
  asker: Incarnation,
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  cwd: z.string().nullable(),
  subagent: z.object({ id: z.string(), type: z.string() }).nullable(),
  callId: z.string().nullable(),
  transcript: z.string().nullable(),
  takes: z.array(Extra),
  grants: z.array(Grant),
});
export type AgentRequest = z.infer<typeof AgentRequest>;

/** A question's `answers` go with `allow`. */
export type Answer = Pick<Approval, 'reason' | 'answers' | 'editedCommand' | 'stop' | 'grant'> & { decision: Decision };

const NO_EXTRAS = { reason: null, answers: null, editedCommand: null, stop: false, grant: null };
export const ALLOW: Answer = { decision: 'allow', ...NO_EXTRAS };
export const DENY: Answer = { decision: 'deny', ...NO_EXTRAS };

/** The way back to the process that asks. */
export interface ReplyChannel {
  readonly closed: AbortSignal;
  /** Throws when an answer could not be given just now, so that none is saved. */
  check?(answer: Answer): Promise<void> | void;
  /** Null leaves the matter to the agent's own dialog. */
  reply(answer: Answer | null): void;
}

export interface IncomingRequest {
  request: AgentRequest;
  detail: RequestDetail;
  /** For a request that writes files: its detail, given the files as they are now. */
  redescribe?: () => Promise<RequestDetail>;
  channel: ReplyChannel;
  /** For a request that comes before the session has one. */
  binding?: Binding;
}

/** A request that the cockpit raises for a session. The agent keeps no record of it, and may hold no conversation yet. */
export function ownRequest(
  { top }: { top: Incarnation },
  fields: Pick<AgentRequest, 'id' | 'tool' | 'input' | 'cwd'> & { channel: 'trust' | 'cockpit' },
): { request: AgentRequest; binding: Binding } {
  const takes: Extra[] = fields.channel === 'cockpit' ? ['reason'] : [];
  return {
    request: {
      ...fields,
      askedAt: Date.now(),
      asker: top,
      subagent: null,
      callId: null,
      transcript: null,
      takes,
      grants: [],
    },
    binding: { process: top, args: [], nativeId: '', source: 'launch' },
  };
}

/** What the agent's own records say became of a request. */
export interface Verdict {
  /** Null when they show only that it is no longer open. */
  decision: Decision | null;
  /** Null when they do not say where the answer came from. */
  via: 'channel' | 'terminal' | null;
  /** The agent stopped waiting before any answer was given. */
  withdrawn?: true;
  /** The call that it was about, where the request did not say. */
  callId?: string;
}

export const WITHDRAWN: Verdict = { decision: null, via: null, withdrawn: true };

export interface SentDecision {
  decision: Decision;
  at: number;
}

export interface RequestWatcher {
  /** Reads the records now. Null while they show the request as open. `sent` is our own decision, once it has left. */
  verdict(sent: SentDecision | null): Promise<Verdict | null>;
  dispose(): void;
}
