import { readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { SessionId } from '../../../../shared/contract/ids';
import { sessionIdOf } from '../../../../shared/contract/origin';
import { DEFAULT_WAIT_SECONDS } from '../../../../shared/features/background/jobs';
import { Job, type JobWithOutput } from '../../../../shared/features/background/model';
import { isRunning, JOB_AGENT } from '../../../../shared/features/sessions/model';
import { serial } from '../../../../shared/lib/serial';
import { oneLine } from '../../../../shared/lib/text';
import { CockpitError, toFailure } from '../../../../shared/protocol/errors';
import { exitFileOf, JOB_VARIABLES } from '../../../agents/job/adapter';
import type { PreferenceStore } from '../../../core/preferences/preferences';
import { describeEndOf } from '../../../core/sessions/end-cause';
import type { Launcher } from '../../../core/sessions/launcher';
import type { SessionStore } from '../../../core/sessions/session-store';
import type { Sessions } from '../../../core/sessions/sessions';
import type { CallContext } from '../../../foundation/api/handlers';
import type { ClockTimer } from '../../../foundation/clock/clock';
import type { DataFolder } from '../../../foundation/files/data-folder';
import type { Environment } from '../../../platform/run';
import { Records, Stamp, type NewStamp, type RecordsContext } from '../records';
import { earlierPartOf, peekAt } from './log';

const KEPT_LOGS = 200;

const JobRow = Job.omit({ log: true }).extend({
  ...Stamp.shape,
  /** The session that holds its pane. It stays on record, since the pane may outlast the job. */
  sessionId: SessionId.nullable(),
  /** If it ends later than this, nobody is waiting any more, and its agent is told. */
  waitEndsAt: z.number(),
});
export type JobRow = z.infer<typeof JobRow>;

interface Context extends RecordsContext {
  folder: DataFolder;
  preferences: PreferenceStore;
  sessions: Sessions;
  sessionStore: SessionStore;
  launcher: Launcher;
}

/** Shell commands, each in the terminal of a session that no list shows. */
export class Jobs {
  readonly records: Records<JobRow>;
  readonly #cleanup: ClockTimer;
  readonly #inOrder = serial();
  /** When this run of the app began. */
  readonly #startedAt: number;

  constructor(private readonly context: Context) {
    this.#cleanup = context.clock.timer('clean up after jobs', () => this.#inOrder(() => this.#cleanUp()));

    this.records = new Records(context, 'job', JobRow);
    this.#startedAt = context.clock.now();
  }

  start(): void {
    this.context.events.subscribe(({ event }) => {
      if (event.type === 'session.saved' && event.session.agent === JOB_AGENT) this.#look(event.session.id);
    });
    for (const { sessionId } of this.records.rows.select('WHERE endedAt IS NULL')) this.#look(sessionId ?? '');
  }

  toJob(row: JobRow): Job {
    return Job.parse({ ...row, sessionId: row.endedAt === null ? row.sessionId : null, log: this.#logOf(row.id) });
  }

  /** What an agent's job does, the agent does. */
  callerIn(sessionId: SessionId): string {
    return this.#runningIn(sessionId)?.askedBy ?? sessionId;
  }

  /** Whether a session was told to end its turn and await a job's follow-up. */
  isAwaitedBy(sessionId: SessionId): boolean {
    return this.records.rows.select('WHERE endedAt IS NULL AND askedBy = ? AND waitEndsAt = 0', sessionId).length > 0;
  }

  async peek(row: JobRow): Promise<JobWithOutput> {
    return { ...this.toJob(row), output: await peekAt(this.#logOf(row.id)) };
  }

  async launch(stamp: NewStamp, command: string, cwd: string, given: Environment): Promise<void> {
    const environment = { ...given, [JOB_VARIABLES.command]: command, [JOB_VARIABLES.log]: this.#logOf(stamp.id) };
    const createdAt = this.context.clock.now();
    const fields = {
      command,
      cwd,
      status: 'running' as const,
      createdAt,
      waitEndsAt: createdAt + DEFAULT_WAIT_SECONDS * 1_000,
    };
    try {
      await this.context.launcher.start(
        { adapter: JOB_AGENT, profile: null },
        { cwd, title: oneLine(command, 80), environment },
        ({ id }) => this.records.insert(stamp, { ...fields, sessionId: id }),
      );
    } catch (error) {
      if (this.records.rows.get(stamp.id))
        this.records.update(stamp.id, {
          status: 'failed',
          reason: toFailure(error).message,
          sessionId: null,
          endedAt: this.context.clock.now(),
        });
      throw error;
    }
  }

  async wait(id: string, seconds: number, { caller, peer }: CallContext): Promise<JobWithOutput> {
    const { askedBy, endedAt } = this.records.get(id);
    const isOwner = askedBy !== null && askedBy === sessionIdOf(caller);
    const setWaitEnd = (waitEndsAt: number): unknown => isOwner && this.records.rows.update(id, { waitEndsAt });
    if (endedAt === null) setWaitEnd(Math.round(this.context.clock.now() + seconds * 1_000));
    if (await this.records.until(id, (row) => row.endedAt !== null, seconds, peer.closed)) {
      // It has the result now.
      if (isOwner) this.context.notices.withdraw(id);
      return this.peek(this.records.get(id));
    }
    setWaitEnd(0);
    const afterwards = isOwner ? ' You get a message when it ends, so you can end your turn.' : '';
    throw new CockpitError('WAIT_TIMEOUT', `The job is still running.${afterwards}`, {
      job: await this.peek(this.records.get(id)),
    });
  }

  async kill({ id, sessionId, endedAt }: JobRow): Promise<JobRow> {
    // In turn with the clean-up, since its pane can end before its last descendant does.
    if (sessionId && endedAt === null)
      await this.#inOrder(
        () => this.#runningIn(sessionId) && this.context.sessions.stop(sessionId, { kind: 'job-killed' }),
      );
    this.context.notices.withdraw(id);
    return this.records.get(id);
  }

  delete(job: JobRow): Promise<void> {
    const { sessions, sessionStore } = this.context;
    if (job.endedAt === null) throw new CockpitError('JOB_RUNNING', 'That job is still running. Kill it first.');
    return this.#inOrder(async () => {
      // Its pane is still there if it is on the stage.
      const pane = sessionStore.find(job.sessionId ?? '');
      if (pane && !isRunning(pane)) await sessions.delete(pane);
      await this.#deleteLog(job.id);
      this.records.delete(job);
    });
  }

  async #deleteLog(id: string): Promise<void> {
    const log = this.#logOf(id);
    await Promise.all([log, earlierPartOf(log), exitFileOf(log)].map((path) => rm(path, { force: true })));
  }

  #logOf(id: string): string {
    return join(this.context.folder.jobLogs, `${id}.log`);
  }

  #runningIn(sessionId: SessionId): JobRow | undefined {
    return this.records.rows.select('WHERE endedAt IS NULL AND sessionId = ?', sessionId)[0];
  }

  #look(sessionId: SessionId): void {
    const { sessionStore, notices } = this.context;
    const session = sessionStore.find(sessionId);
    const job = this.#runningIn(sessionId);
    if (!job || (session && isRunning(session))) return;
    const exitFile = exitFileOf(this.#logOf(job.id));
    const exit = statSync(exitFile, { throwIfNoEntry: false });
    const written = exit?.size ? Number(readFileSync(exitFile, 'utf8')) : null;
    const killed = Boolean(session?.stopCause);
    const exitCode = killed ? null : (written ?? session?.exitCode ?? null);
    const status = killed ? 'cancelled' : exitCode === 0 ? 'completed' : 'failed';
    const reason = exitCode === null ? (session ? describeEndOf(session) : 'Its terminal never opened') : null;
    // It may have ended while the app was closed.
    const endedAt = Math.max(job.createdAt, Math.min(Math.round(exit?.mtimeMs ?? Infinity), this.context.clock.now()));
    this.records.change(job.id, () => {
      this.records.rows.update(job.id, { status, exitCode, reason, endedAt });
      if (killed || job.askedBy === null || !this.#outlastedItsWait(job)) return;
      const how = exitCode === null ? `ended without an exit code: ${reason}` : `${status} with exit code ${exitCode}`;
      const text = `Your Wheelhouse job "${job.id}" ${how}. Its command was: ${oneLine(job.command, 300)}\n\nRead its output with job_peek.`;
      notices.add(job.id, { sessionId: job.askedBy, kind: 'follow-up', text });
    });
    this.#cleanup.start(0);
  }

  /** A wait that began before this start of the app was cut off by its end. */
  #outlastedItsWait({ waitEndsAt, createdAt }: JobRow): boolean {
    return this.context.clock.now() > waitEndsAt || createdAt < this.#startedAt;
  }

  /** An ended job's pane goes once it is off the stage, and only the latest jobs keep their logs. */
  async #cleanUp(): Promise<void> {
    const { sessions, sessionStore, preferences } = this.context;
    const { panels } = preferences.get().layout;
    for (const session of sessionStore.ofAgent(JOB_AGENT)) {
      if (!isRunning(session) && !panels.includes(session.id)) await sessions.delete(session);
    }
    for (const { id } of this.records.rows.select(
      'WHERE endedAt IS NOT NULL ORDER BY endedAt DESC LIMIT 10 OFFSET ?',
      KEPT_LOGS,
    ))
      await this.#deleteLog(id);
  }
}
