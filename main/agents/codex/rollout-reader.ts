import type { Decision } from '../../../shared/features/approvals/model';
import { happenedAfter } from '../../foundation/clock/set-back';
import { classifyFailure, inPlainWords } from '../api-failure';
import { hookRefusal, noteToolError, sumTokens, type LogSource, type TurnReader } from '../turn-log';
import type { RecordedTurn } from '../watcher';
import { findRollout, isRolloutOf } from './files';
import { modeName } from './modes';
import { OpenCommands } from './open-commands';
import { parseRolloutLine } from './rollout-line';
import { Subagents, type SubagentTurn } from './subagents';

const REMEMBERED_CALLS = 200;

/** What an item's final status says was decided about it. */
export const decisionIn = (status: string): Decision => (status === 'declined' ? 'deny' : 'allow');

export interface ProposedPlan {
  id: string;
  text: string;
  at: number;
  /** What the next message made of it. */
  decision: Decision | null;
}

/** Reads turns, the mode in force and the outcome of calls from a thread's rollout file. */
export class RolloutReader implements TurnReader {
  mode: string | undefined;
  plan: ProposedPlan | null = null;
  readonly decisions = new Map<string, Decision>();
  readonly openCommands = new OpenCommands();
  #cwd: string | undefined;
  #current: RecordedTurn | null = null;
  /** Whether the current turn has recorded any message, call or use of the model. */
  #hasContent = false;
  #usedTools = false;
  /** When the last of the plan's used-up allowances resets. */
  #resetsAt: number | null = null;
  /** Set while the current turn is a review. */
  #review: { turnId?: string } | undefined;
  readonly #subagents = new Subagents();
  /** The turns that dealt with subagents, as the thread itself left them, until those have finished too. */
  readonly #delegating = new Map<string, RecordedTurn>();

  /** `refusalOf` gives a hook's reason for refusing a turn, which the file does not hold. */
  constructor(private readonly refusalOf: (turnId: string) => string | undefined = () => undefined) {}

  get isBusy(): boolean {
    return this.#current !== null || this.#delegating.size > 0;
  }

  get openTurn(): string | undefined {
    return this.#current?.key;
  }

  /** The id that the server knows the open turn by. */
  get activeTurnId(): string | undefined {
    return this.#current ? (this.#review?.turnId ?? this.#current.key) : undefined;
  }

  /** The turns of subagents that are still at work, for one turn or for all. */
  subagentsAtWork(key?: string): SubagentTurn[] {
    const roots = key === undefined ? [...this.#delegating.keys()] : [key];
    return roots.flatMap((root) => this.#subagents.turnsFor(root)).filter(({ status }) => status === 'working');
  }

  add(line: string): RecordedTurn[] {
    this.openCommands.read(line, this.#cwd);
    const record = parseRolloutLine(line);
    if (!record) return [];
    const { timestamp: at, payload } = record;
    const { item, usage } = payload;
    // A review runs in a subagent, whose turn is begun in this file too, under an id of its own.
    if (payload.type === 'task_started' && this.#review && payload.root_turn_id === this.#current?.key)
      this.#review.turnId = payload.turn_id;
    const isReviewer = this.#review?.turnId !== undefined && payload.turn_id === this.#review.turnId;
    const key = isReviewer ? this.#current?.key : payload.turn_id;
    const beginsReview = item?.type === 'EnteredReviewMode';
    if (record.type === 'turn_context') this.#cwd = payload.cwd;
    if (payload.type === 'task_complete' || payload.type === 'turn_aborted') this.openCommands.clear();
    if (payload.sandbox_policy) this.mode = modeName(payload.approval_policy, payload.sandbox_policy.type);
    const settings = payload.thread_settings;
    if (settings?.permission_profile) this.mode = modeName(settings.approval_policy, settings.permission_profile);
    if (payload.type === 'token_count') {
      const usedUp = payload.rate_limits.filter(({ usedPercent }) => usedPercent >= 100);
      this.#resetsAt = Math.max(0, ...usedUp.map(({ resetsAt }) => resetsAt ?? 0)) || null;
    }
    if (item?.status) this.#noteDecision(item.id, decisionIn(item.status));
    // Input for a running command has no item, and only its refusal is recorded.
    if (payload.call_id && payload.output?.startsWith('write_stdin rejected'))
      this.#noteDecision(payload.call_id, 'deny');
    if ((payload.type === 'task_started' || beginsReview) && key && key !== this.#current?.key) {
      this.#review = beginsReview ? {} : undefined;
      // A process that died in mid-turn recorded no end.
      if (this.#current) this.#current.status = 'interrupted';
      const abandoned = this.#current?.prompt ? [this.#current] : [];
      this.#hasContent = this.#usedTools = false;
      this.#current = { key, status: 'working', result: { message: null, tokens: null }, updatedAt: at };
      return abandoned;
    }

    const turn = this.#current;
    if (!turn || key !== turn.key) return [];
    turn.updatedAt = at;
    this.#hasContent ||= Boolean(item ?? usage);
    // Only a call has a status.
    this.#usedTools ||= Boolean(item?.status);
    const reviewer = isReviewer && payload.thread_id ? this.#subagents.note(payload.thread_id) : undefined;
    if (this.#subagents.noteIn(record, turn.key) || reviewer) this.#delegating.set(turn.key, turn);
    const text = item?.content.map((part) => part.text ?? '').join('\n') ?? '';
    // A later message steers the same turn.
    if (item?.type === 'UserMessage' && turn.prompt) turn.steered = [...(turn.steered ?? []), text];
    if (item?.type === 'UserMessage') turn.prompt ??= { text, by: 'person', at, clientId: item.client_id ?? undefined };
    if (item?.type === 'UserMessage' && this.plan)
      this.plan.decision ??= text === 'Implement the plan.' ? 'allow' : 'deny';
    if (item?.type === 'Plan') this.plan = { id: item.id, text: item.text ?? '', at, decision: null };
    if (item?.type === 'AgentMessage') turn.result.message = text;
    if (item?.status === 'failed') noteToolError(turn, `${item.type} failed. ${item.aggregated_output ?? ''}`);
    if (usage) turn.result.tokens = sumTokens([turn.result.tokens, usage]);
    if (payload.type === 'task_complete' || payload.type === 'turn_aborted') {
      turn.status = payload.type === 'turn_aborted' ? 'interrupted' : payload.error ? 'failed' : 'completed';
      turn.result.message = payload.last_agent_message ?? turn.result.message;
      if (payload.error) {
        const { message, codex_error_info: code = '' } = payload.error;
        turn.error = inPlainWords(message);
        turn.failure = {
          ...classifyFailure(message, JSON.stringify(code), this.#resetsAt),
          usedTools: this.#usedTools,
        };
      }
      // A turn that a hook refused is recorded as complete, with nothing in it, not even its prompt.
      if (turn.status === 'completed' && !this.#hasContent) {
        turn.status = 'failed';
        turn.error = hookRefusal(this.refusalOf(turn.key));
        turn.prompt = { text: null, by: 'person', at };
      }
      turn.prompt ??= { text: '', by: 'agent', at };
      this.#current = null;
    }
    return turn.prompt ? [turn] : [];
  }

  async withSubagents(changed: RecordedTurn[], { path, configHome, since }: LogSource): Promise<RecordedTurn[]> {
    for (const [key, { updatedAt }] of this.#delegating)
      if (!happenedAfter(since, updatedAt)) this.#delegating.delete(key);
    if (this.#delegating.size === 0) {
      this.#subagents.clear();
      return changed;
    }
    // A subagent can name the top thread too.
    await this.#subagents.catchUp(async (id) => (isRolloutOf(path, id) ? null : findRollout(configHome, id)));
    const others = changed.filter(({ key }) => !this.#delegating.has(key));
    const counted = [...this.#delegating.values()].map((turn) => this.#counting(turn));
    for (const { key, status } of counted) if (status !== 'working') this.#delegating.delete(key);
    return [...others, ...counted.filter(({ prompt }) => prompt)].sort(
      (a, b) => (a.prompt?.at ?? 0) - (b.prompt?.at ?? 0),
    );
  }

  #counting(turn: RecordedTurn): RecordedTurn {
    const theirs = this.#subagents.turnsFor(turn.key);
    // A subagent that the turn itself closed was not cut short.
    const wasCutShort = theirs.some(({ status, updatedAt }) => status === 'interrupted' && updatedAt > turn.updatedAt);
    const onceComplete = this.#subagents.areAtWorkFor(turn.key) ? 'working' : wasCutShort ? 'interrupted' : 'completed';
    return {
      ...turn,
      status: turn.status === 'completed' ? onceComplete : turn.status,
      result: { ...turn.result, tokens: sumTokens([turn.result.tokens, ...theirs.map(({ tokens }) => tokens)]) },
      updatedAt: Math.max(turn.updatedAt, ...theirs.map(({ updatedAt }) => updatedAt)),
    };
  }

  #noteDecision(id: string, decision: Decision): void {
    this.decisions.set(id, decision);
    for (const old of [...this.decisions.keys()].slice(0, -REMEMBERED_CALLS)) this.decisions.delete(old);
  }
}
