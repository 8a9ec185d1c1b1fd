import { randomUUID } from 'node:crypto';
import type * as z from 'zod';
import type { WorkspaceId } from '../../../../shared/contract/ids';
import { Occurrence, RunSettings, Schedule } from '../../../../shared/features/background/model';
import type { Workspaces } from '../../../core/workspaces/workspaces';
import type { ClockTimer } from '../../../foundation/clock/clock';
import { inBackground } from '../../../foundation/log/log';
import { Table } from '../../../foundation/store/table';
import { Records, Stamp, type RecordsContext } from '../records';
import type { Runs } from '../runs/runs';
import { dueBy, replanned } from './timing';

// A timer stands still while the machine sleeps, so the clock is read at least this often.
const LOOK_EVERY_MS = 30_000;
const LATE_MS = 2 * LOOK_EVERY_MS;
const SHOWN_OCCURRENCES = 50;

const ScheduleRow = Schedule.extend(Stamp.shape);
export type ScheduleRow = z.infer<typeof ScheduleRow>;

interface Context extends RecordsContext {
  workspaces: Workspaces;
}

/** Fires schedules. An occurrence, its run and the next time are stored together, so none fires twice. */
export class Schedules {
  readonly records: Records<ScheduleRow>;
  readonly occurrences: Table<Occurrence>;
  readonly #timer: ClockTimer;
  #startedAt = Infinity;

  constructor(
    private readonly context: Context,
    private readonly runs: Runs,
  ) {
    this.#timer = context.clock.timer('fire schedules', () => this.#tick());

    this.records = new Records(context, 'schedule', ScheduleRow, ['worktree', 'tools', 'ruleIds']);
    this.occurrences = new Table(context.db, 'occurrences', Occurrence);
  }

  start(): void {
    this.#startedAt = this.context.clock.now();
    this.context.events.subscribe(({ event }) => event.type === 'schedule.changed' && this.#timer.start(0));
    this.#tick();
  }

  /** Newest first. */
  occurrencesOf(scheduleId: string): Occurrence[] {
    return this.occurrences.select('WHERE scheduleId = ? ORDER BY rowid DESC LIMIT ?', scheduleId, SHOWN_OCCURRENCES);
  }

  select(idOrName: string): ScheduleRow {
    return this.named(idOrName) ?? this.records.get(idOrName);
  }

  named(name: string): ScheduleRow | undefined {
    return this.records.rows.select('WHERE name = ?', name)[0];
  }

  within(workspaceId: WorkspaceId): ScheduleRow[] {
    const all = this.records.rows.select('ORDER BY rowid');
    return all.filter(({ cwd }) => this.context.workspaces.containing(cwd)?.id === workspaceId);
  }

  /** For a workspace that is removed. Any run that started in its folder would add it again. */
  pauseWithin(workspaceId: WorkspaceId): void {
    for (const { id, nextAt, revision } of this.within(workspaceId)) {
      if (nextAt !== null) this.records.update(id, { nextAt: null, revision: revision + 1 });
      for (const run of this.runs.records.rows.select("WHERE scheduleId = ? AND state = 'queued'", id))
        inBackground('cancel a run', this.runs.stop(run, { state: 'cancelled', reason: 'Its workspace was removed' }));
    }
  }

  /** `count` firings have come, which were `missed` or not. */
  fire(schedule: ScheduleRow, dueAt: number, count = 1, missed = false): void {
    const { id: scheduleId, revision, askedBy, whenMissed } = schedule;
    this.records.change(scheduleId, () => {
      const [last] = this.occurrences.select(
        'WHERE scheduleId = ? AND runId IS NOT NULL ORDER BY rowid DESC LIMIT 1',
        scheduleId,
      );
      if (last && this.runs.records.get(last.runId ?? '').endedAt === null)
        return this.occurrences.update(last.id, {
          merged: last.merged + count,
          missed: last.missed + (missed ? count : 0),
        });
      const id = randomUUID();
      const stamp = {
        id: randomUUID(),
        askedBy,
        createdAt: this.context.clock.now(),
      };
      const runId =
        missed && whenMissed === 'skip' ? null : this.runs.enqueue(stamp, RunSettings.parse(schedule), scheduleId).id;
      return this.occurrences.insert({
        id,
        scheduleId,
        revision,
        dueAt,
        missed: missed ? count : 0,
        merged: missed ? 0 : count - 1,
        runId,
      });
    });
  }

  #tick(): void {
    const now = this.context.clock.now();
    // The clock may have been set back, and what falls due from now on was not missed.
    this.#startedAt = Math.min(this.#startedAt, now);
    for (const schedule of this.records.rows.select('WHERE nextAt > ?', now)) {
      const nextAt = replanned(schedule, schedule.nextAt ?? now, now);
      if (nextAt !== schedule.nextAt) this.records.update(schedule.id, { nextAt });
    }
    for (const schedule of this.records.rows.select('WHERE nextAt <= ?', now)) {
      const dueAt = schedule.nextAt ?? now;
      const { count, next } = dueBy(schedule, dueAt, now);
      this.records.change(schedule.id, () => {
        this.fire(schedule, dueAt, count, dueAt < this.#startedAt || now - dueAt > LATE_MS);
        this.records.rows.update(schedule.id, { nextAt: next });
      });
    }
    const [soonest] = this.records.rows.select('WHERE nextAt IS NOT NULL ORDER BY nextAt LIMIT 1');
    if (soonest?.nextAt) this.#timer.start(Math.min(soonest.nextAt - this.context.clock.now(), LOOK_EVERY_MS));
  }
}
