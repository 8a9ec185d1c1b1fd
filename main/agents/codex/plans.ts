import type { Decision } from '../../../shared/features/approvals/model';
import { Timer } from '../../foundation/clock/timer';
import { sha256 } from '../../foundation/crypto/secrets';
import { keyChannel } from '../key-channel';
import type { AgentRequest, Answer, RequestWatcher } from '../requests';
import type { WatchedSession } from '../watcher';
import type { ProposedPlan } from './rollout-reader';
import { planKeys } from './screen';

export const PLAN = 'proposed_plan';

// Its menu is drawn a moment after the turn is on record, and goes a moment after a key.
const LOOK_MS = 200;
const LOOKS = 10;

interface Thread {
  latestPlan(): Promise<ProposedPlan | null>;
  hasServer(): boolean;
  startTurn(text: string): Promise<void>;
}

/** Codex asks about a plan in its terminal alone. The card has the plan from its records, and answers with one key. */
export class CodexPlans {
  readonly #timer = new Timer('look for a plan', () => this.#look());
  readonly #listeners = new Set<() => void>();
  #looksLeft = 0;
  #askedAbout: string | undefined;

  constructor(
    private readonly session: WatchedSession,
    private readonly thread: Thread,
  ) {}

  /** Called when the records change, and after the operator's keys. */
  look(): void {
    this.#looksLeft = LOOKS;
    this.#timer.start(LOOK_MS);
  }

  watch({ callId }: AgentRequest, onChange: () => void): RequestWatcher {
    this.#listeners.add(onChange);
    return {
      verdict: async (sent) => {
        const plan = await this.thread.latestPlan();
        if (plan?.id === callId && plan.decision) return { decision: plan.decision, via: null };
        if (await this.#keysFor(callId)) return null;
        // Staying in plan mode leaves no record.
        return sent?.decision === 'allow' ? null : { decision: sent?.decision ?? null, via: null };
      },
      dispose: () => this.#listeners.delete(onChange),
    };
  }

  dispose(): void {
    this.#timer.dispose();
  }

  /** Null unless that plan is the latest thing in the thread, and the menu is on the screen. */
  async #keysFor(planId: string | null): Promise<Record<Decision, string> | null> {
    const plan = await this.thread.latestPlan();
    return plan?.id === planId && plan.decision === null ? planKeys(await this.session.terminal.read()) : null;
  }

  async #look(): Promise<void> {
    for (const listener of this.#listeners) listener();
    const plan = await this.thread.latestPlan();
    if (!plan || plan.decision || plan.id === this.#askedAbout) return;
    if (await this.#keysFor(plan.id)) this.#ask(plan);
    else if (this.#looksLeft-- > 0) this.#timer.start(LOOK_MS);
  }

  #ask({ id: planId, text, at }: ProposedPlan): void {
    const { session, thread } = this;
    if (!session.binding) return;
    this.#askedAbout = planId;
    const afterPress = async ({ reason }: Answer): Promise<void> => {
      if (reason !== null) await thread.startTurn(reason);
      this.#timer.start(LOOK_MS);
    };
    session.ask({
      request: {
        id: sha256(JSON.stringify([session.binding.process, session.startedAt, planId])).slice(0, 32),
        channel: 'keys',
        askedAt: at,
        asker: session.binding.process,
        tool: PLAN,
        input: { plan: text },
        cwd: null,
        subagent: null,
        callId: planId,
        transcript: null,
        takes: thread.hasServer() ? ['reason'] : [],
        grants: [],
      },
      detail: { kind: 'plan', text },
      channel: keyChannel(session, 'plan', () => this.#keysFor(planId), afterPress),
    });
  }
}
