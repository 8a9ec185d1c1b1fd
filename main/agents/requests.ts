import { z } from 'zod';
import type { Decision, RequestDetail } from '../../shared/model/approval';
import { Incarnation } from '../identity/process-info';

/** A request for permission, as stored: enough to follow it again after a restart. */
export const AgentRequest = z.object({
  id: z.string(),
  channel: z.enum(['hook', 'server', 'keys']),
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
});
export type AgentRequest = z.infer<typeof AgentRequest>;

export interface Answer {
  decision: Decision;
  reason: string | null;
  /** For a question; they go with `allow`. */
  answers: string[] | null;
}

/** The way back to the process that asks. */
export interface ReplyChannel {
  readonly closed: AbortSignal;
  /** Throws when an answer could not be given just now, so that none is saved. */
  check?(): Promise<void>;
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

export interface SentDecision {
  decision: Decision;
  at: number;
}

export interface RequestWatcher {
  /** Reads the records now. Null while they show the request as open. `sent` is our own decision, once it has left. */
  verdict(sent: SentDecision | null): Promise<Verdict | null>;
  dispose(): void;
}
