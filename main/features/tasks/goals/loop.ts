import { refOf, type TaskRecord } from '../../../../shared/features/tasks/model';
import { isInReview } from '../../../../shared/features/tasks/state';
import { oneLine } from '../../../../shared/lib/text';
import { toFailure } from '../../../../shared/protocol/errors';
import type { CockpitEvent } from '../../../../shared/protocol/events';
import type { ApprovalStore } from '../../../core/approvals/approval-store';
import type { TurnStore } from '../../../core/turns/turn-store';
import type { Clock, ClockTimer } from '../../../foundation/clock/clock';
import type { EventLog } from '../../../foundation/events/event-log';
import { inBackground } from '../../../foundation/log/log';
import { mergeRequest, named } from '../briefs';
import { including, voiding, type Change } from '../change';
import type { TaskContext } from '../context';
import { accept, close, retryStep, revise } from '../control';
import { complete } from '../exchange';
import { awaitedSession, stallOf } from '../stalls';
import { StepLauncher } from './step-launcher';
import { commitsFor, nextMove, type Move } from './next-move';

const INTEGRATION_SPEC =
  'The work of the goal’s steps is on your branch. Check that it works together: build it, run its tests, and fix what the merging broke. Add no features.';

function goalResult(goal: TaskRecord, steps: TaskRecord[]): Change {
  if (!goal.attempt) throw new Error('A goal without a coordinator');
  const integrated = steps.find(({ kind, status }) => kind === 'integration' && status === 'accepted')?.result;
  const accepted = steps.filter(({ status }) => status === 'accepted');
  const report = {
    summary: integrated?.summary ?? `${accepted.length} of ${steps.length} steps were accepted. None changed code.`,
    evidence: steps.map(
      (step) =>
        `${named(step)}: ${accepted.includes(step) ? oneLine(step.result?.summary ?? '', 300) : 'closed, not done'}`,
    ),
  };
  return complete(goal, goal.attempt, report, {
    commit: integrated?.commit ?? null,
    worktreeId: integrated?.worktreeId ?? null,
    uncommitted: false,
  });
}

/** Keeps tasks moving: drives goals and notes what has stalled. It runs only when something changed. */
export class GoalLoop {
  readonly #pass: ClockTimer;
  readonly #steps: StepLauncher;
  readonly #busy = new Set<string>();
  /** The sessions that some task waits for. */
  #watched = new Set<string>();

  constructor(
    private readonly context: TaskContext & {
      turnStore: TurnStore;
      approvalStore: ApprovalStore;
      events: EventLog;
      clock: Clock;
    },
  ) {
    this.#pass = context.clock.timer('advance the tasks', () => this.#advance());

    this.#steps = new StepLauncher(context);
  }

  start(): void {
    const { store, sessionStore } = this.context;
    for (const task of store.list({ status: 'open', purpose: 'work' })) {
      // The app died between recording this session and opening its terminal, so it never heard of its step.
      const session = sessionStore.find(awaitedSession(task) ?? '');
      if (task.step && session?.process === 'lost' && session.terminal === null)
        store.apply(task, retryStep(task, isInReview(task) ? {} : { worker: task.step.worker }));
    }
    this.context.events.subscribe(({ event }) => this.#matters(event) && this.#pass.start(0));
    this.#pass.start(0);
  }

  #advanceGoal(id: string): void {
    const { store } = this.context;
    for (;;) {
      const [goal, steps] = [store.select(id), store.list({ parentId: id })];
      const move = goal.status === 'open' ? nextMove(goal, steps, this.#busy) : null;
      if (!move) return;
      this.#make(move, goal, steps);
    }
  }

  #matters(event: CockpitEvent): boolean {
    if (event.type === 'session.saved') return this.#watched.has(event.session.id);
    if (event.type === 'turn.saved') return this.#watched.has(event.turn.sessionId);
    if (event.type === 'approval.saved') return !!event.approval.parked && this.#watched.has(event.approval.sessionId);
    return event.type === 'task.saved' || event.type === 'task.removed' || event.type === 'session.removed';
  }

  #advance(): void {
    const { store, sessionStore, turnStore, approvalStore } = this.context;
    const open = (): TaskRecord[] => store.list({ status: 'open', purpose: 'work' });
    for (const { id, goal } of open()) if (goal) this.#advanceGoal(id);
    this.#watched = new Set();
    for (const task of open()) {
      const awaited = awaitedSession(task) ?? '';
      // Its card is the way on. A stall would advise a resume, which withdraws that card.
      const isParked = approvalStore.hasParkedCard(awaited);
      store.noteStall(task, isParked ? null : stallOf(task, store, sessionStore, turnStore));
      this.#watched.add(awaited);
    }
  }

  #make(move: Move, goal: TaskRecord, steps: TaskRecord[]): unknown {
    const { store } = this.context;
    switch (move.kind) {
      case 'add-integration': {
        const { id: parentId, workspaceId, cwd, coordinatorId, criteria } = goal;
        const step = move.like.step && { ...move.like.step, builtOn: [], reviewerId: null };
        const text = {
          title: oneLine(`Integrate ${goal.title}`, 200),
          spec: `${INTEGRATION_SPEC} The goal itself is task ${refOf(goal)}.`,
        };
        return store.insert({
          kind: 'integration',
          parentId,
          workspaceId,
          cwd,
          coordinatorId,
          criteria,
          step,
          ...text,
        });
      }
      case 'link-integration': {
        const { step, dependencies, afresh } = move;
        if (!afresh) return store.apply(step, { patch: { dependencies } });
        return store.apply(
          step,
          including(retryStep({ ...step, status: 'open' }, { worker: step.step?.worker }), {
            status: 'open',
            dependencies,
          }),
        );
      }
      case 'drop-integration':
        return store.apply(
          move.step,
          including(close({ ...move.step, status: 'open' }, 'No code step is left to integrate.'), {
            dependencies: [],
          }),
        );
      case 'rebuild': {
        const { step } = move;
        const builtOn = commitsFor(step, steps);
        const note = `Steps were added or changed. ${mergeRequest(builtOn.filter((commit) => !step.step?.builtOn.includes(commit)))}`;
        const change = revise(step, store.relativesOf(step), { note }, true);
        return store.apply(step, including(change, { step: step.step && { ...step.step, builtOn } }));
      }
      case 'start':
        return this.#whileBusy(move.step, () => this.#steps.startWorker(goal, move.step, commitsFor(move.step, steps)));
      case 'review':
        return this.#whileBusy(move.step, () => this.#steps.startReview(move.step));
      case 'accept': {
        const { step } = move;
        return store.apply(
          step,
          accept(step, store.relativesOf(step), step.result?.id ?? '', step.result?.commit ?? undefined),
        );
      }
      case 'finish':
        return store.apply(goal, goalResult(goal, steps));
      case 'unfinish':
        return store.apply(goal, { patch: voiding(goal, 'Its steps have changed'), withdraws: ['review'] });
    }
  }

  /** A start that fails is not repeated: it goes to the operator. */
  #whileBusy({ id }: TaskRecord, start: () => Promise<void>): void {
    const { store } = this.context;
    this.#busy.add(id);
    const started = start().catch((error: unknown) => {
      const { code, message } = toFailure(error);
      const step = store.find(id);
      if (step?.status !== 'open' || code === 'TASK_CHANGED') return;
      const held = `Its session could not be started. ${message}`;
      store.apply(step, { patch: { held }, entry: { kind: 'held', text: held } });
    });
    const done = started.finally(() => {
      this.#busy.delete(id);
      this.#pass.start(0);
    });
    inBackground('start a step', done);
  }
}
