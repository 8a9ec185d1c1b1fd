import type { SessionStore } from '../../../core/sessions/session-store';
import { RETIRE_AFTER_MS, type Reaper } from '../../../core/turns/reaper';
import type { Clock, ClockTimer } from '../../../foundation/clock/clock';
import type { EventLog } from '../../../foundation/events/event-log';
import type { TaskStore } from '../task-store';

/** The roles of the sessions that a goal starts for its steps. Any other is the operator's. */
const STEP_ROLES = ['worker', 'reviewer'];

/** Stops and archives the sessions of a goal's finished steps. */
export class StepRetirement {
  readonly #timer: ClockTimer;
  readonly #goals = new Set<string>();

  constructor(
    private readonly context: {
      store: TaskStore;
      sessionStore: SessionStore;
      reaper: Reaper;
      events: EventLog;
      clock: Clock;
    },
  ) {
    this.#timer = context.clock.timer('retire the sessions of steps', () => this.#retire());
  }

  start(): void {
    const { store, events } = this.context;
    for (const { id, goal } of store.list({ status: 'open' })) if (goal) this.#note(id);
    events.subscribe(({ event }) => {
      if (event.type !== 'task.saved' || event.task.status === 'open') return;
      const { goal, step, parentId } = store.find(event.task.id) ?? {};
      if (goal) this.#note(event.task.id);
      else if (step && parentId) this.#note(parentId);
    });
  }

  #note(goalId: string): void {
    this.#goals.add(goalId);
    this.#timer.start(RETIRE_AFTER_MS);
  }

  /** A step can be revised while its goal is open, so until then its sessions must be able to wake. */
  async #retire(): Promise<void> {
    const { store, sessionStore, reaper } = this.context;
    const goals = [...this.#goals];
    this.#goals.clear();
    for (const goalId of goals) {
      for (const { attempt, step, status } of store.list({ parentId: goalId })) {
        if (!step || status === 'open') continue;
        for (const { id, role } of [attempt?.sessionId, step.reviewerId].flatMap(
          (each) => sessionStore.find(each ?? '') ?? [],
        )) {
          const isNeeded = store
            .list({ status: 'open' })
            .some((task) => [task.attempt?.sessionId, task.step?.reviewerId].includes(id));
          if (!isNeeded && STEP_ROLES.includes(role ?? ''))
            await reaper.retire(id, { isFinal: store.find(goalId)?.status !== 'open' });
        }
      }
    }
  }
}
