import type { RequestDetail } from '../../../shared/features/approvals/model';
import { ALLOW, type Answer, type ReplyChannel } from '../../agents/requests';
import type { LiveSession } from '../sessions/live-session';
import { answerOf, decidedWith, isProven, type ApprovalRow } from './approval-row';
import { currentFingerprint } from './fingerprint';
import { applyEvent, type ApprovalsContext } from './open-request';
import { isAskedAgain } from './parking';
import { mayChangeRules, type RulesAnswer } from './rules/rules';
import { transition } from './transition';

/** The rules are asked again if verifying the identity takes longer than this, since their answer rests on links and files. */
const FRESH_MS = 100;

/** Says what deserves a second look in a request, and which rules, if any, allow it. */
export interface Screening {
  hints(detail: RequestDetail, cwd: string, session: LiveSession): Promise<string[]>;
  answer(asked: Pick<ApprovalRow, 'detail' | 'cwd' | 'sessionId'>, isProven: boolean): Promise<RulesAnswer>;
}

export type Asked = Pick<ApprovalRow, 'sessionId' | 'request' | 'detail' | 'binding' | 'cwd' | 'fingerprint'>;

interface Screened extends RulesAnswer, Pick<ApprovalRow, 'evidence' | 'hints'> {
  /** The session's parked request, if it has one. */
  parked: ApprovalRow | undefined;
  /** The resumed agent asks for that one again. */
  isRepeat: boolean;
}

const byRules = ([rule, ...otherRules]: RulesAnswer['rules']): Partial<ApprovalRow> => ({ rule, otherRules });

/** Null in place of an answer that its channel could not carry. */
async function ifDeliverable(answer: Answer | null, channel: ReplyChannel): Promise<Answer | null> {
  try {
    if (answer) await channel.check?.(answer);
    return answer;
  } catch {
    return null;
  }
}

/** Stores a new request: as a card, or with its answer, if a rule or the operator has already given one. */
export class Intake {
  constructor(
    private readonly context: ApprovalsContext,
    private readonly screening: Screening,
    /** Resolves when a request that gets no card may go ahead. */
    private readonly beforeAllowing: (asked: Asked) => Promise<unknown>,
  ) {}

  async record(session: LiveSession, channel: ReplyChannel, asked: Asked): Promise<void> {
    const [screened, hints] = await Promise.all([
      this.#screen(session, asked),
      this.screening.hints(asked.detail, asked.cwd, session),
    ]);
    const [parked] = this.context.store.parkedOf(session.id);
    const isRepeat = parked !== undefined && (await isAskedAgain(parked, { ...asked, evidence: screened.evidence }));
    const found = { ...screened, hints, parked, isRepeat };
    await (asked.request.channel === 'mod'
      ? this.#recordRuleCheck(session, channel, asked, found)
      : this.#recordRequest(session, channel, asked, found));
  }

  /** Verifies the identity and asks the rules, side by side, since the agent waits for both. */
  async #screen(
    session: LiveSession,
    { detail, cwd, binding }: Asked,
  ): Promise<RulesAnswer & Pick<ApprovalRow, 'evidence'>> {
    const subject = { detail, cwd, sessionId: session.id };
    const { events, clock } = this.context;
    const startedAt = clock.now();
    let haveRulesChanged = false;
    const unsubscribe = events.subscribe(({ event }) => {
      haveRulesChanged ||= mayChangeRules(event);
    });
    const [{ identity, evidence: checks, tookMs }, ifProven] = await Promise.all([
      session.verify().then((finding) => ({ ...finding, tookMs: clock.now() - startedAt })),
      this.screening.answer(subject, true),
    ]).finally(unsubscribe);
    const evidence = { identity, checks };
    const proven = isProven({ evidence, binding });
    const holds = proven && !haveRulesChanged && tookMs < FRESH_MS;
    return { evidence, ...(holds ? ifProven : await this.screening.answer(subject, proven)) };
  }

  /** Only what a rule allows is stored. Otherwise the agent goes on to its dialog, and the hook brings the request. */
  async #recordRuleCheck(session: LiveSession, channel: ReplyChannel, asked: Asked, found: Screened): Promise<void> {
    if (found.rules.length === 0 || found.isRepeat) return;
    await this.beforeAllowing(asked);
    if ((await currentFingerprint(asked)) !== asked.fingerprint || channel.closed.aborted) return;
    if (!this.#isStillNew(session, asked)) return;
    // Its answer leaves at once, and a second commit would hold it up.
    const dispatched = true;
    this.#insert(asked, found, {
      ...decidedWith(ALLOW, this.context.clock.now()),
      ...byRules(found.rules),
      dispatched,
    });
  }

  async #recordRequest(session: LiveSession, channel: ReplyChannel, asked: Asked, found: Screened): Promise<void> {
    const { store, events, clock } = this.context;
    const { rules, whyAsked, parked, isRepeat } = found;
    const repeated = isRepeat ? parked : undefined;
    const given = await ifDeliverable(repeated ? answerOf(repeated) : rules.length > 0 ? ALLOW : null, channel);
    const ready = given && this.beforeAllowing(asked);
    // It may have been answered in the terminal while the app was closed, and is then never shown.
    const records = session.watchRequest(asked.request, () => undefined);
    const verdict = await records?.verdict(null).finally(() => records.dispose());
    await ready;
    if (!this.#isStillNew(session, asked)) return;

    const settled =
      verdict && transition({ state: 'pending', decision: null, dispatched: false }, { kind: 'verdict', verdict });
    // An Allow from before the resume holds once, and only until the agent needs a card for something else.
    const unused = parked && store.find(parked.id)?.state === 'decided' ? parked : undefined;
    const answer = repeated && !unused ? null : given;
    const now = clock.now();
    events.commit(() => {
      if (unused && repeated && answer)
        store.update(unused.id, { state: 'delivered', outcome: 'asked-again', settledAt: now });
      else if (unused?.decision === 'allow' && !answer)
        applyEvent(this.context, unused, { kind: 'abandoned', why: 'not-asked-again' });
      // One that has its answer is never pending, so it is never shown or announced.
      const decider = repeated ? { device: repeated.device } : byRules(rules);
      const unsettled = answer ? { ...decidedWith(answer, now), ...decider } : { whyAsked };
      this.#insert(asked, found, settled ? { ...settled, settledAt: now } : unsettled);
    });
  }

  #isStillNew(session: LiveSession, { request }: Asked): boolean {
    const { store } = this.context;
    // A dialog on the screen is the one that a hook has already brought, if there is such a card.
    const isDouble =
      request.channel === 'keys' &&
      store.unsettledOf(session.id).some((open) => !open.parked && open.request.channel !== 'keys');
    return session.isLive && !isDouble && !store.find(request.id);
  }

  #insert(asked: Asked, { evidence, hints }: Screened, state: Partial<ApprovalRow>): void {
    const { id, askedAt } = asked.request;
    this.context.store.insert({
      id,
      evidence,
      hints,
      createdAt: Math.round(askedAt),
      state: 'pending',
      ...asked,
      ...state,
    });
  }
}
