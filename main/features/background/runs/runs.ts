import type { SessionId } from '../../../../shared/contract/ids';
import { Run, type RunSettings } from '../../../../shared/features/background/model';
import { isReachable } from '../../../../shared/features/sessions/model';
import { plural } from '../../../../shared/lib/text';
import { CockpitError, toFailure } from '../../../../shared/protocol/errors';
import { limitsIn } from '../../../agents/limits';
import { summarise } from '../../../core/approvals/approval-row';
import type { Rules } from '../../../core/approvals/rules/rules';
import type { PreferenceStore } from '../../../core/preferences/preferences';
import { describeEndOf, type EndCause } from '../../../core/sessions/end-cause';
import type { Launcher } from '../../../core/sessions/launcher';
import { toSession } from '../../../core/sessions/session-row';
import type { Sessions } from '../../../core/sessions/sessions';
import { PARKED_ANSWER } from '../../../core/turns/notices';
import { RETIRE_AFTER_MS, type Reaper } from '../../../core/turns/reaper';
import type { ClockTimer } from '../../../foundation/clock/clock';
import { inBackground } from '../../../foundation/log/log';
import type { ParkedRequests } from '../../parking/parked-requests';
import { Records, type NewStamp } from '../records';
import { LongWaits } from './long-waits';
import { RunCalls } from './run-calls';
import { hasIssues, RunResults, type Result, type RunResultsContext } from './run-results';
import { deadlineOf, runningSinceOf, RunRow } from './run-row';
import { isOver, PARKED, statusOf, type RunStatus } from './status';
import { withTurnLimit } from './turn-limit';

const stopCauseOf = ({ reason }: RunStatus): EndCause => ({ kind: 'run-ended', detail: reason ?? 'Its run is over' });

interface Context extends RunResultsContext {
  preferences: PreferenceStore;
  sessions: Sessions;
  launcher: Launcher;
  rules: Rules;
  reaper: Reaper;
  parking: ParkedRequests;
}

/** Unattended turns, each in a session of its own. A run's state follows its turn; nothing is ever started twice. */
export class Runs {
  readonly records: Records<RunRow>;
  readonly #pass: ClockTimer;
  readonly #longWaits: LongWaits;
  readonly #starting = new Set<string>();
  readonly #ending = new Map<string, Promise<void>>();
  readonly #calls: RunCalls;
  readonly #results: RunResults;
  #watched = new Set<string | null>();

  constructor(
    private readonly context: Context,
    private readonly others: {
      operationsOf(sessionId: SessionId): Result['operations'];
      awaitsJob(sessionId: SessionId): boolean;
    },
  ) {
    this.#pass = context.clock.timer('advance the runs', () => this.#advance());
    this.#longWaits = new LongWaits(context);
    this.records = new Records(context, 'run', RunRow, [
      'worktree',
      'tools',
      'ruleIds',
      'takenOver',
      'erased',
      'result',
      'stopping',
    ]);
    this.#calls = new RunCalls(context, this.records);
    this.#results = new RunResults(context, this.#calls, (id) => others.operationsOf(id));
    // A run reports once, when it is over. Until then only a hold-up in one of the operator's own needs them.
    context.outcomes.addConsumer(({ id, sessionId, createdAt }, kind) => {
      const run = this.ofSession(sessionId);
      if (!run || (run.endedAt !== null && createdAt >= run.endedAt && run.turnId !== id)) return false;
      return run.askedBy !== null || (kind !== 'stalled' && kind !== 'uncertain');
    });
  }

  start(): void {
    this.context.events.subscribe(({ event }) => {
      const sessionId =
        event.type === 'session.saved'
          ? event.session.id
          : event.type === 'turn.saved'
            ? event.turn.sessionId
            : event.type === 'approval.saved' && event.approval.parked
              ? event.approval.sessionId
              : undefined;
      const isRelevant = sessionId
        ? this.#watched.has(sessionId)
        : ['run.changed', 'job.changed', 'preferences.saved', 'session.removed'].includes(event.type);
      if (isRelevant) this.#pass.start(0);
      if (event.type === 'session.removed') this.#eraseText('sessionId = ?', event.id);
    });
    this.context.calls.changes.on('grown', (id) => this.#watched.has(id) && this.#calls.onGrown(id));
    this.#eraseText('sessionId IS NOT NULL AND sessionId NOT IN (SELECT id FROM sessions)');
    // What a crash cut short: the stop of a run that was ended from outside, or the wait before a session is retired.
    for (const { id, startedAt } of this.context.sessions.all()) {
      const run = this.ofSession(id);
      if (!run?.endedAt || run.endedAt < startedAt || run.takenOver) continue;
      const worksOn = this.context.turnStore.find(run.turnId ?? '')?.endedAt === null;
      if (worksOn) inBackground('stop a run', this.context.sessions.stop(id, stopCauseOf(run)));
      else this.#retireLater(run.id);
    }
    this.#advance();
    for (const id of this.#watched) if (id) this.#calls.onGrown(id);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#ending.values());
  }

  toRun(row: RunRow): Run {
    const { sessions, sessionStore, approvalStore } = this.context;
    const { sessionId, endedAt } = row;
    const hasStarted = sessionId !== null && sessionStore.find(sessionId)?.process !== 'starting';
    const pending =
      sessionId && endedAt === null
        ? approvalStore.unsettledOf(sessionId).find(({ state }) => state === 'pending')
        : undefined;
    return Run.parse({
      ...row,
      ...(row.erased && { prompt: '(deleted with its session)', reason: 'Its session was deleted' }),
      liveness: sessionId && sessions.find(sessionId) ? 'live' : hasStarted ? 'ended' : 'none',
      request: pending ? { id: pending.id, fingerprint: pending.fingerprint, summary: summarise(pending) } : null,
      // An operation may be reconciled later.
      result: row.result && { ...row.result, operations: this.others.operationsOf(sessionId ?? '') },
    });
  }

  ofSession(sessionId: SessionId): RunRow | undefined {
    return this.records.rows.select('WHERE sessionId = ?', sessionId)[0];
  }

  enqueue(stamp: NewStamp, settings: RunSettings, scheduleId: string | null = null): RunRow {
    return this.records.change(stamp.id, () => {
      this.context.journal.add(stamp.id, 'queued');
      return this.records.insert(stamp, { ...settings, scheduleId, state: 'queued' });
    });
  }

  /** Ends it from outside, and stops its session. */
  async stop({ id }: RunRow, status: RunStatus): Promise<RunRow> {
    const run = this.records.get(id);
    if (run.endedAt !== null) return run;
    if (run.sessionId === null) return this.#set(run, status);
    if (!this.#ending.has(id))
      this.records.change(id, () => this.#withdrawPrompt(this.records.rows.update(id, { stopping: status })));
    await this.#end(this.records.get(id), status);
    return this.records.get(id);
  }

  /** Its session goes with it, since that holds the same prompt and reply. */
  async delete(run: RunRow): Promise<void> {
    const { sessions, sessionStore } = this.context;
    if (run.endedAt === null) throw new CockpitError('RUN_STATE', 'That run is not over. Cancel it first.');
    const session = sessionStore.find(run.sessionId ?? '');
    // One that was resumed or taken over is the operator's, who stops it first.
    const awaitsRetiring = session && !run.takenOver && session.startedAt <= run.endedAt;
    if (session) await sessions.delete(awaitsRetiring ? await sessions.stop(session.id) : session);
    this.context.outcomes.clearRun(run.id);
    this.records.delete(run);
  }

  /** A run stays on record when its session is deleted, without what was said in it. `where` is SQL. */
  #eraseText(where: string, ...values: string[]): void {
    for (const { id, result } of this.records.rows.select(`WHERE erased = 'false' AND ${where}`, ...values)) {
      this.records.change(id, () => {
        const emptied = result && { ...result, message: null, toolErrors: [], denied: [], unknownEffects: [] };
        this.records.rows.update(id, { erased: true, prompt: '', reason: null, result: emptied });
        this.records.eraseCopies(id);
      });
    }
  }

  #advance(): void {
    const { preferences, clock } = this.context;
    const open = (): RunRow[] =>
      this.records.rows.select('INDEXED BY openRuns WHERE endedAt IS NULL ORDER BY createdAt');
    for (const run of open().filter(({ id, state }) => state !== 'queued' && !this.#starting.has(id))) {
      const status = run.stopping ?? this.#statusOf(run);
      if (this.#ending.has(run.id) || (status && isOver(status.state))) {
        if (status) inBackground('end a run', this.#end(run, status));
        continue;
      }
      const now = status && (status.state !== run.state || status.reason !== run.reason) ? this.#set(run, status) : run;
      if (status && this.context.clock.now() >= deadlineOf(now, clock))
        inBackground(
          'stop a run',
          this.stop(now, {
            state: 'failed',
            reason: `It reached its time limit of ${plural(now.minutes ?? 0, 'minute')}`,
          }),
        );
    }
    const runs = open();
    const queued = runs.filter(({ id, state }) => state === 'queued' && !this.#starting.has(id));
    const parked = runs.filter(({ sessionId }) => this.#isParked(sessionId));
    const room = preferences.get().maxRuns - (runs.length - queued.length - parked.length);
    for (const run of queued.slice(0, Math.max(0, room))) inBackground('start a run', this.#launch(run));
    this.#watched = new Set(runs.map(({ sessionId }) => sessionId));
    this.#longWaits.follow(
      runs.flatMap(
        ({ state, takenOver, sessionId }) => (state === 'waiting_permission' && !takenOver && sessionId) || [],
      ),
    );
    const deadline = Math.min(
      ...runs.map((run) => deadlineOf(run, clock)).filter((at) => at > this.context.clock.now()),
    );
    if (deadline < Infinity) this.#pass.start(deadline - this.context.clock.now());
  }

  #isParked(sessionId: SessionId | null): boolean {
    return this.context.approvalStore.hasParkedCard(sessionId ?? '');
  }

  /** A run goes on with the answer to its parked request, and with the follow-up of a job that its agent awaits. */
  #statusOf(run: RunRow): RunStatus | null {
    const { turnStore, sessionStore, notices } = this.context;
    const session = sessionStore.find(run.sessionId ?? '');
    if (this.#isParked(run.sessionId)) return PARKED;
    const sequels = notices.allTo(run.sessionId ?? '', ['follow-up', PARKED_ANSWER]);
    const later = sequels.slice(sequels.findIndex((turn) => turn.id === run.turnId) + 1);
    const answer = later.findLast(({ kind }) => kind === PARKED_ANSWER);
    if (answer) return this.#statusOf(this.records.update(run.id, { turnId: answer.id }));
    const status = withTurnLimit(statusOf(turnStore.find(run.turnId ?? ''), session && toSession(session)), session);
    if (status?.state !== 'succeeded' || !session) return status;
    const sent = later.findLast((turn) => turn.sentAt);
    if (sent) return this.#statusOf(this.records.update(run.id, { turnId: sent.id }));
    if (later.every((turn) => turn.endedAt) && !this.others.awaitsJob(session.id))
      // One that was cancelled in the queue will never come, and the agent has not seen how its job ended.
      return later[0] ? statusOf(later[0], toSession(session)) : status;
    return isReachable(session)
      ? { state: 'running', reason: 'It waits for a job of its own' }
      : { state: 'interrupted', reason: describeEndOf(session) };
  }

  async #launch({ id, agent, cwd, mode, prompt, worktree, ruleIds, tools, maxTurns }: RunRow): Promise<void> {
    const { launcher, turnStore, rules } = this.context;
    this.#starting.add(id);
    try {
      const settings = { agent, cwd, mode: mode ?? undefined, prompt, worktree, limits: limitsIn({ tools, maxTurns }) };
      await launcher.startSession({ ...settings, role: 'run' }, (session) => {
        if (this.records.get(id).endedAt !== null) throw new Error('It was cancelled meanwhile');
        if (ruleIds) rules.limit(session.id, ruleIds);
        const started = this.records.update(id, { sessionId: session.id, turnId: turnStore.open(session.id)[0]?.id });
        this.#set(started, { state: 'running', reason: null });
      });
    } catch (error) {
      const run = this.records.get(id);
      if (run.endedAt === null) this.#set(run, { state: 'failed', reason: toFailure(error).message });
    } finally {
      this.#starting.delete(id);
      this.#pass.start(0);
    }
  }

  /** Its final state is its last event, so its calls are read first, and a session that is to stop makes no more. */
  #end(run: RunRow, status: RunStatus): Promise<void> {
    const { sessions, sessionStore, approvalStore } = this.context;
    const end = async (): Promise<void> => {
      const session = run.stopping && sessionStore.find(run.sessionId ?? '');
      const waiting = session ? approvalStore.unsettledOf(session.id) : [];
      try {
        if (session) await sessions.stop(session.id, stopCauseOf(status));
      } finally {
        await this.#calls.catchUp(run, waiting);
        const now = this.records.get(run.id);
        if (now.endedAt === null) this.#set(now, status);
      }
    };
    const ending = this.#ending.get(run.id) ?? end().finally(() => this.#ending.delete(run.id));
    this.#ending.set(run.id, ending);
    return ending;
  }

  /** A prompt that never left must not go out when someone resumes the session. */
  #withdrawPrompt({ turnId }: RunRow): void {
    const { turnStore } = this.context;
    const turn = turnStore.find(turnId ?? '');
    if (turn?.state === 'queued')
      turnStore.apply(turn.id, { kind: 'ended', state: 'cancelled', reason: 'Its run is over' });
  }

  #set(run: RunRow, { state: given, reason }: RunStatus): RunRow {
    const { journal, sessionStore } = this.context;
    const now = this.context.clock.now();
    const result = isOver(given) ? this.#results.of(this.records.get(run.id)) : null;
    const state = given === 'succeeded' && result && hasIssues(result) ? 'completed_with_issues' : given;
    // It may have begun to wait while the app was closed.
    const waitsSince = (state === 'waiting_permission' && this.#askedAt(run)) || now;
    const spentMs = run.spentMs + Math.max(0, waitsSince - (runningSinceOf(run, this.context.clock) ?? now));
    return this.records.change(run.id, () => {
      const row = this.records.rows.update(run.id, {
        state,
        reason,
        result,
        spentMs,
        runningSince: state === 'running' ? now : null,
        runningSinceUptime: this.context.clock.uptime(),
        endedAt: result && now,
      });
      if (result) this.#calls.close(run.id);
      journal.add(run.id, state, reason ?? '');
      if (!result) return row;
      this.#withdrawPrompt(run);
      this.context.parking.withdraw(run.sessionId ?? '');
      this.#results.announce(row);
      if (sessionStore.find(run.sessionId ?? '')) this.#retireLater(run.id);
      return row;
    });
  }

  #askedAt({ sessionId }: RunRow): number | undefined {
    return this.context.approvalStore.unsettledOf(sessionId ?? '')[0]?.createdAt;
  }

  #retireLater(id: string): void {
    const timer = this.context.clock.timer('retire a run’s session', async () => {
      timer.dispose();
      const { sessionId, takenOver } = this.records.rows.get(id) ?? {};
      if (sessionId && !takenOver) await this.context.reaper.retire(sessionId, { isFinal: true });
    });
    timer.start(RETIRE_AFTER_MS);
  }
}
