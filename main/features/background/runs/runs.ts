import * as z from 'zod';
import { CockpitError, toFailure } from '../../../../shared/contract/errors';
import { Run, type RunTerms } from '../../../../shared/features/background/model';
import { isReachable } from '../../../../shared/features/sessions/model';
import { paragraphs, plural } from '../../../../shared/lib/text';
import { summarise } from '../../../core/approvals/approval-row';
import { toSession } from '../../../core/sessions/session-row';
import { setBackSince, uptimeMs } from '../../../foundation/clock/clock';
import { Timer } from '../../../foundation/clock/timer';
import { currentOrigin } from '../../../foundation/events/origin';
import { inBackground } from '../../../foundation/log/log';
import type { BackgroundContext } from '../context';
import { Records, Stamp } from '../records';
import { isOver, standingOf, type Standing } from './standing';

// Time to open it and go on, before its agent is stopped. A message still wakes it after that.
const RETIRE_AFTER_MS = 60_000;
const ERASED = '(deleted with its session)';

const RunRow = Run.omit({ liveness: true, request: true }).extend({
  ...Stamp.shape,
  turnId: z.string().nullable(),
  /** The time that it had been running before `runningSince`, which is null while it waits. */
  spentMs: z.number(),
  runningSince: z.number().nullable(),
  runningSinceUptime: z.number().nullable(),
});
export type RunRow = z.infer<typeof RunRow>;
type Result = NonNullable<Run['result']>;

function reportOf({ id, state, reason, result }: RunRow): string {
  const issues = [
    ...(result?.toolErrors ?? []).map((each) => `Tool error: ${each}`),
    ...(result?.denied ?? []).map((each) => `Denied: ${each}`),
  ];
  return paragraphs(
    `The Wheelhouse run "${id}" that you asked for is over: ${state}.`,
    reason,
    result?.message && `Its last message:\n${result.message}`,
    issues.join('\n'),
  );
}

/** By the clock as it is now, which may have been set back. */
const runningSinceOf = ({ runningSince, runningSinceUptime }: RunRow): number | null =>
  runningSince && Math.max(0, runningSince - setBackSince(runningSince, runningSinceUptime));

function deadlineOf(run: RunRow): number {
  const since = runningSinceOf(run);
  return run.minutes === null || since === null || run.takenOver
    ? Infinity
    : since + run.minutes * 60_000 - run.spentMs;
}

/** Unattended turns, each in a session of its own. A run's state follows its turn; nothing is ever started twice. */
export class Runs {
  readonly records: Records<RunRow>;
  readonly #pass = new Timer('advance the runs', () => this.#advance());
  readonly #starting = new Set<string>();
  readonly #retiring = new Set<NodeJS.Timeout>();
  #watched = new Set<string | null>();
  #unsubscribe: (() => void) | undefined;

  constructor(
    private readonly context: BackgroundContext,
    private readonly others: {
      operationsOf(sessionId: string): Result['operations'];
      awaitsJob(sessionId: string): boolean;
    },
  ) {
    this.records = new Records(context, 'run', RunRow, ['worktree', 'ruleIds', 'takenOver', 'result']);
  }

  start(): void {
    this.#unsubscribe = this.context.events.subscribe(({ event }) => {
      const sessionId =
        event.type === 'session.saved'
          ? event.session.id
          : event.type === 'turn.saved'
            ? event.turn.sessionId
            : undefined;
      const isRelevant = sessionId
        ? this.#watched.has(sessionId)
        : ['run.changed', 'job.changed', 'preferences.saved', 'session.removed'].includes(event.type);
      if (isRelevant) this.#pass.start(0);
      if (event.type === 'session.removed') this.#eraseText('sessionId = ?', event.id);
    });
    this.#eraseText('sessionId IS NOT NULL AND sessionId NOT IN (SELECT id FROM sessions)');
    // What a crash cut short: the stop of a run that was ended from outside, or the wait before a session is retired.
    for (const { id, startedAt } of this.context.sessions.all()) {
      const run = this.ofSession(id);
      if (!run?.endedAt || run.endedAt < startedAt || run.takenOver) continue;
      const worksOn = this.context.turnStore.find(run.turnId ?? '')?.endedAt === null;
      if (worksOn) inBackground('stop a run', this.context.sessions.stop(id, run.reason ?? undefined));
      else this.#retireLater(run.id);
    }
    this.#advance();
  }

  close(): void {
    this.#unsubscribe?.();
    this.#pass.dispose();
    this.#retiring.forEach(clearTimeout);
  }

  toRun(row: RunRow): Run {
    const { sessions, approvalStore } = this.context;
    const { sessionId, endedAt } = row;
    const pending =
      sessionId && endedAt === null
        ? approvalStore.unsettledOf(sessionId).find(({ state }) => state === 'pending')
        : undefined;
    return Run.parse({
      ...row,
      liveness: sessionId === null ? 'none' : sessions.find(sessionId) ? 'live' : 'ended',
      request: pending ? { id: pending.id, fingerprint: pending.fingerprint, summary: summarise(pending) } : null,
      // An operation may be reconciled later.
      result: row.result && { ...row.result, operations: this.others.operationsOf(sessionId ?? '') },
    });
  }

  ofSession(sessionId: string): RunRow | undefined {
    return this.records.rows.select('WHERE sessionId = ?', sessionId)[0];
  }

  enqueue(stamp: Stamp, terms: RunTerms, scheduleId: string | null = null): RunRow {
    return this.records.change(stamp.id, () => {
      this.context.journal.add(stamp.id, 'queued');
      return this.records.rows.insert({ ...stamp, ...terms, scheduleId, state: 'queued' });
    });
  }

  /** Ends it from outside, and stops its session. */
  async stop({ id }: RunRow, standing: Standing): Promise<RunRow> {
    const run = this.records.get(id);
    if (run.endedAt !== null) return run;
    this.#set(run, standing);
    if (run.sessionId) await this.context.sessions.stop(run.sessionId, standing.reason ?? undefined);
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
    this.records.delete(run);
  }

  /** A run stays on record when its session is deleted, without what was said in it. `where` is SQL. */
  #eraseText(where: string, ...values: string[]): void {
    for (const { id, result } of this.records.rows.select(`WHERE prompt != ? AND ${where}`, ERASED, ...values)) {
      this.records.change(id, () => {
        const emptied = result && { ...result, message: null, toolErrors: [], denied: [] };
        this.records.rows.update(id, { prompt: ERASED, reason: 'Its session was deleted', result: emptied });
        this.records.eraseCopies(id);
      });
    }
  }

  #advance(): void {
    const { preferences } = this.context;
    const open = (): RunRow[] =>
      this.records.rows.select('INDEXED BY openRuns WHERE endedAt IS NULL ORDER BY createdAt');
    for (const run of open().filter(({ id, state }) => state !== 'queued' && !this.#starting.has(id))) {
      const standing = this.#standingOf(run);
      const now =
        standing && (standing.state !== run.state || standing.reason !== run.reason) ? this.#set(run, standing) : run;
      if (standing && Date.now() >= deadlineOf(now))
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
    const room = preferences.get().maxRuns - (runs.length - queued.length);
    for (const run of queued.slice(0, Math.max(0, room))) inBackground('start a run', this.#launch(run));
    this.#watched = new Set(runs.map(({ sessionId }) => sessionId));
    const deadline = Math.min(...runs.map(deadlineOf).filter((at) => at > Date.now()));
    if (deadline < Infinity) this.#pass.start(deadline - Date.now());
  }

  /** An agent that ends its turn to await a job is not done: the run goes on with that job's follow-up. */
  #standingOf(run: RunRow): Standing | null {
    const { turnStore, sessionStore, outbox } = this.context;
    const session = sessionStore.find(run.sessionId ?? '');
    const standing = standingOf(turnStore.find(run.turnId ?? ''), session && toSession(session));
    if (standing?.state !== 'succeeded' || !session) return standing;
    // Undefined for one that is not a turn yet.
    const followUps = outbox.allTo(session.id, 'follow-up').map(({ turnId }) => turnStore.find(turnId ?? ''));
    const later = followUps.slice(followUps.findIndex((turn) => turn?.id === run.turnId) + 1);
    const sent = later.findLast((turn) => turn?.sentAt);
    if (sent) return this.#standingOf(this.records.update(run.id, { turnId: sent.id }));
    if (later.every((turn) => turn?.endedAt) && !this.others.awaitsJob(session.id))
      // One that was cancelled in the queue will never come, and the agent has not seen how its job ended.
      return later[0] ? standingOf(later[0], toSession(session)) : standing;
    return isReachable(session)
      ? { state: 'running', reason: 'It waits for a job of its own' }
      : { state: 'interrupted', reason: session.exitCause };
  }

  async #launch({ id, agent, cwd, mode, prompt, worktree }: RunRow): Promise<void> {
    this.#starting.add(id);
    try {
      await this.context.turns.startSession(
        { agent, cwd, mode: mode ?? undefined, prompt, worktree, role: 'run' },
        (turn) => {
          if (this.records.get(id).endedAt !== null) throw new Error('It was cancelled meanwhile');
          this.#set(this.records.update(id, { sessionId: turn.sessionId, turnId: turn.id }), {
            state: 'running',
            reason: null,
          });
        },
      );
    } catch (error) {
      const run = this.records.get(id);
      if (run.endedAt === null) this.#set(run, { state: 'failed', reason: toFailure(error).message });
    } finally {
      this.#starting.delete(id);
      this.#pass.start(0);
    }
  }

  #set(run: RunRow, { state: given, reason }: Standing): RunRow {
    const { journal, sessionStore, turnStore } = this.context;
    const now = Date.now();
    const result = isOver(given) ? this.#resultOf(run) : null;
    const hasIssues =
      result &&
      result.toolErrors.length +
        result.denied.length +
        result.operations.filter(({ effect }) => effect !== 'applied').length >
        0;
    const state = given === 'succeeded' && hasIssues ? 'completed_with_issues' : given;
    // It may have begun to wait while the app was closed.
    const waitsSince = (state === 'waiting_permission' && this.#askedAt(run)) || now;
    const spentMs = run.spentMs + Math.max(0, waitsSince - (runningSinceOf(run) ?? now));
    return this.records.change(run.id, () => {
      const row = this.records.rows.update(run.id, {
        state,
        reason,
        result,
        spentMs,
        runningSince: state === 'running' ? now : null,
        runningSinceUptime: uptimeMs(),
        endedAt: result && now,
      });
      journal.add(run.id, state, reason ?? '');
      if (!result) return row;
      // A prompt that never left must not go out when someone resumes the session.
      const turn = turnStore.find(run.turnId ?? '');
      if (turn?.state === 'queued')
        turnStore.apply(turn.id, { kind: 'ended', state: 'cancelled', reason: 'Its run is over' });
      this.#report(row);
      if (sessionStore.find(run.sessionId ?? '')) this.#retireLater(run.id);
      return row;
    });
  }

  #report(run: RunRow): void {
    const { outbox } = this.context;
    const origin = currentOrigin();
    if (!run.askedBy || (origin.kind === 'agent' && origin.sessionId === run.askedBy)) return;
    // A session that is away gets a schedule's latest result, and not every one.
    const subject = run.scheduleId ?? run.id;
    outbox.withdraw(subject);
    outbox.add(subject, { sessionId: run.askedBy, kind: 'result', text: reportOf(run) });
  }

  #askedAt({ sessionId }: RunRow): number | undefined {
    return this.context.approvalStore.unsettledOf(sessionId ?? '')[0]?.createdAt;
  }

  #resultOf({ id, sessionId }: RunRow): Result {
    const { turnStore, approvalStore } = this.context;
    const message = turnStore.find(this.records.get(id).turnId ?? '')?.result?.message ?? null;
    const toolErrors = turnStore.of(sessionId ?? '').flatMap(({ result }) => result?.toolErrors ?? []);
    return {
      message,
      toolErrors,
      denied: approvalStore.deniedOf(sessionId ?? '').map(summarise),
      operations: this.others.operationsOf(sessionId ?? ''),
    };
  }

  #retireLater(id: string): void {
    const timer = setTimeout(() => {
      this.#retiring.delete(timer);
      const { sessionId, takenOver } = this.records.rows.get(id) ?? {};
      if (sessionId && !takenOver) inBackground('retire a run’s session', this.context.reaper.retire(sessionId));
    }, RETIRE_AFTER_MS);
    this.#retiring.add(timer);
  }
}
