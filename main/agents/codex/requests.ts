import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Decision, RequestDetail } from '../../../shared/features/approvals/model';
import { Timer } from '../../foundation/clock/timer';
import { sha256 } from '../../foundation/crypto/secrets';
import { inBackground } from '../../foundation/log/log';
import { flockHolders } from '../../platform/lock-files';
import { incarnationOf } from '../../platform/processes';
import { orElse } from '../../platform/unsupported';
import type { AgentRequest, Answer, Extra, RequestWatcher, SentDecision, Verdict } from '../requests';
import type { WatchedSession } from '../watcher';
import { lockFile } from './files';
import { Item, readThread, ThreadReply } from './protocol';
import { againstDisk, COMMAND, describeRequest, MCP, PATCH, QUESTION, replyFor } from './request-detail';
import { decisionIn } from './rollout-reader';
import type { Rpc, ServerCall } from './rpc';

// A refusal is recorded at once, while a command is recorded only when it has finished.
const REFUSAL_MS = 1_000;

const TAKES: Record<string, Extra[]> = {
  [COMMAND]: ['reason', 'stop'],
  [PATCH]: ['reason', 'stop'],
  [MCP]: ['reason'],
  [QUESTION]: [],
};

const Asked = z.looseObject({
  threadId: z.string(),
  turnId: z.string(),
  itemId: z.string().optional(),
  /** Tells apart the requests about one item, such as a command and then each input for it. */
  approvalId: z.string().nullish(),
  cwd: z.string().nullish(),
  startedAtMs: z.number().nullish(),
});
const NotificationParams = z.object({
  requestId: z.unknown().optional(),
  item: Item.optional(),
  turn: z.object({ id: z.string(), status: z.string() }).optional(),
});

interface OpenRequest {
  rpcId: ServerCall['id'];
  turnId: string;
  /** Without an item of its own, a refusal may leave no trace, so silence does not show that it was allowed. */
  hasItem: boolean;
  detail?: RequestDetail | null;
  resolvedAt?: number;
  decision?: Decision;
}

/** A request about an MCP call does not name its item, and a refused call only shows as failed. */
function mcpDecision({ detail, resolvedAt }: OpenRequest, item: Item): Decision | undefined {
  const isIt =
    detail?.kind === 'tool' && detail.tool === item.tool && isDeepStrictEqual(detail.input, item.arguments ?? {});
  if (!isIt || resolvedAt === undefined) return undefined;
  return /^user (rejected|cancelled)/.test(item.error?.message ?? '') ? 'deny' : 'allow';
}

/** The approvals and questions that an app-server sends for a thread and its subagents, and what becomes of them. */
export class CodexRequests {
  /** By approval id, or else by item id. */
  readonly #open = new Map<string, OpenRequest>();
  readonly #patches = new Map<string, Item>();
  readonly #listeners = new Set<() => void>();
  readonly #recheck = new Timer('review requests', () => this.#listeners.forEach((listener) => listener()));
  #subscribedAt = Infinity;

  constructor(
    private readonly session: WatchedSession,
    private readonly recordedDecision: (itemId: string) => Promise<Decision | undefined>,
  ) {}

  /** Subscribing replays what is pending, so a request that has not come soon after was answered meanwhile. */
  onSubscribed(): void {
    this.#subscribedAt = performance.now();
    this.#recheck.start(REFUSAL_MS);
  }

  async onCall({ id, method, params }: ServerCall, rpc: Rpc): Promise<void> {
    if (id !== undefined) return method in TAKES ? this.#ask({ id, method, params }, rpc) : undefined;
    const { requestId, item, turn } = NotificationParams.safeParse(params).data ?? {};
    if (method === 'item/started' && item?.changes) this.#patches.set(item.id, item);
    if (method === 'item/completed' && item) this.#patches.delete(item.id);
    for (const [itemId, open] of this.#open) {
      if (method === 'serverRequest/resolved' && open.rpcId === requestId) open.resolvedAt = performance.now();
      else if (method === 'item/completed' && item?.id === itemId && item.status)
        open.decision ??= decisionIn(item.status);
      else if (method === 'item/completed' && item?.tool) open.decision ??= mcpDecision(open, item);
      // "No" in the terminal ends the turn, and records nothing about the call.
      else if (method === 'turn/completed' && turn?.id === open.turnId)
        open.decision ??= turn.status === 'interrupted' ? 'deny' : open.hasItem ? 'allow' : undefined;
      else continue;
      this.#listeners.forEach((listener) => listener());
      this.#recheck.start(REFUSAL_MS);
    }
  }

  watch({ callId, nativeId }: AgentRequest, onChange: () => void): RequestWatcher {
    const itemId = callId ?? '';
    this.#listeners.add(onChange);
    const verdict = async (sent: SentDecision | null): Promise<Verdict | null> => {
      const recorded = await this.recordedDecision(itemId);
      const open = this.#open.get(itemId);
      const longAgo = (at = Infinity): boolean => performance.now() - at >= REFUSAL_MS - 10;
      const unrefused = open?.hasItem ? 'allow' : (sent?.decision ?? null);
      const decision = open?.decision ?? recorded ?? (longAgo(open?.resolvedAt) ? unrefused : null);
      // Nothing is replayed for a thread that the terminal has left.
      const notReplayed = longAgo(this.#subscribedAt) || nativeId !== this.session.binding?.nativeId;
      const closed = open ? open.resolvedAt !== undefined : notReplayed;
      return decision || closed ? { decision, via: null } : null;
    };
    return {
      verdict,
      dispose: () => {
        this.#listeners.delete(onChange);
        if (this.#open.get(itemId)?.resolvedAt !== undefined) this.#open.delete(itemId);
      },
    };
  }

  dispose(): void {
    this.#recheck.dispose();
  }

  async #ask({ id: rpcId, method, params }: ServerCall, rpc: Rpc): Promise<void> {
    const asked = Asked.safeParse(params).data;
    const { binding, launch } = this.session;
    if (!asked || !binding) return;
    const { threadId, turnId } = asked;
    const itemId = asked.approvalId ?? asked.itemId ?? `${turnId}/${rpcId}`;
    const open: OpenRequest = { rpcId, turnId, hasItem: !asked.approvalId };
    this.#open.set(itemId, open);

    const thread = await readThread(rpc, threadId);
    let root = thread;
    while (root.parentThreadId) root = await readThread(rpc, root.parentThreadId);
    // A shared server's other threads belong to other sessions.
    if (root.id !== binding.nativeId && !launch.socket) return;
    const patch = method === PATCH ? await this.#patch(rpc, threadId, itemId) : undefined;
    const detail = describeRequest(method, asked, patch);
    if (!detail) return;
    open.detail = detail;

    // Where the lock's holder does not show, the terminal program stands for the server.
    const [server] = orElse(await flockHolders(lockFile(launch.configHome, root.id)), []);
    const asker = (server !== undefined && (await incarnationOf(server))) || binding.process;
    const request: AgentRequest = {
      // The server numbers its requests from 0, so its own incarnation is part of the id.
      id: sha256(JSON.stringify([asker, binding.process, this.session.startedAt, itemId, rpcId])).slice(0, 32),
      channel: 'server',
      nativeId: root.id,
      askedAt: asked.startedAtMs ?? Date.now(),
      asker,
      tool: method,
      input: { ...asked, detail },
      cwd: asked.cwd ?? null,
      subagent: thread === root ? null : { id: threadId, type: thread.agentRole ?? 'Codex' },
      callId: itemId,
      transcript: null,
      takes: TAKES[method] ?? [],
      grants: [],
    };
    const reply = (answer: Answer): void => {
      // A refusal has no room for a reason, so that joins the turn as a message, which the model reads next.
      const steer = { threadId, expectedTurnId: turnId, input: [{ type: 'text', text: answer.reason }] };
      if (answer.reason !== null && !answer.stop)
        inBackground('give a reason', rpc.call('turn/steer', steer, z.unknown()));
      rpc.respond(rpcId, replyFor(detail, answer));
    };
    this.session.ask({
      request,
      detail,
      redescribe: () => againstDisk(detail, patch),
      channel: { closed: rpc.closed, reply: (answer) => answer && reply(answer) },
    });
  }

  /** The request carries no diff. For one that began before we subscribed, only the whole history has it. */
  async #patch(rpc: Rpc, threadId: string, itemId: string): Promise<Item | undefined> {
    if (!this.#patches.has(itemId)) {
      const { thread } = await rpc.call('thread/resume', { threadId }, ThreadReply);
      const item = thread.turns.at(-1)?.items.find(({ id }) => id === itemId);
      if (item) this.#patches.set(itemId, item);
    }
    return this.#patches.get(itemId);
  }
}
