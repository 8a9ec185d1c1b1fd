import type { jobCommands } from '../../../shared/features/background/jobs';
import type { operationCommands } from '../../../shared/features/background/operations';
import type { runCommands, scheduleCommands } from '../../../shared/features/background/runs';
import { Gate } from '../../core/approvals/gate';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { Durability } from '../../terminals/terminal';
import type { BackgroundContext } from './context';
import { jobHandlers } from './jobs/handlers';
import { Jobs } from './jobs/jobs';
import { Journal } from './journal';
import { operationHandlers } from './operations/handlers';
import { Operations } from './operations/operations';
import { runHandlers } from './runs/handlers';
import { Runs } from './runs/runs';
import { scheduleHandlers } from './schedules/handlers';
import { Schedules } from './schedules/schedules';

interface Background {
  schedules: Schedules;
  parts: { start(): void; close(): void }[];
  /** The session that a call from within this one counts for. */
  callerIn: (sessionId: string) => string;
  handlers: HandlersFor<typeof jobCommands & typeof runCommands & typeof scheduleCommands & typeof operationCommands>;
}

/** Builds jobs, runs, schedules and operations on the features below them. */
export function assembleBackground(
  below: Omit<BackgroundContext, 'journal' | 'gate'>,
  durability: Durability,
): Background {
  const gate = new Gate(below.approvals, below.approvalStore, below.sessions);
  const context = { ...below, gate, journal: new Journal(below.db) };
  const jobs = new Jobs(context);
  const operations = new Operations(context);
  const runs = new Runs(context, {
    operationsOf: (sessionId) => operations.of(sessionId).map(({ id, adapter, effect }) => ({ id, adapter, effect })),
    awaitsJob: (sessionId) => jobs.isAwaitedBy(sessionId),
  });
  const schedules = new Schedules(context, runs);
  below.rules.grantedTo = (sessionId) => runs.ofSession(sessionId)?.ruleIds ?? null;
  return {
    callerIn: (sessionId) => jobs.callerIn(sessionId),
    schedules,
    parts: [gate, jobs, operations, runs, schedules],
    handlers: {
      ...jobHandlers(jobs, context, durability),
      ...runHandlers(runs, context),
      ...scheduleHandlers(schedules, runs, context),
      ...operationHandlers(operations, context),
    },
  };
}
