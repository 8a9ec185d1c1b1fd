// What the loop does next, from the stored state alone. So a restart takes it up exactly where it was.
import { isDeepStrictEqual } from 'node:util';
import type { TaskRecord } from '../../../../shared/features/tasks/model';
import { validResult } from '../../../../shared/features/tasks/state';

export type Move =
  | { kind: 'add-integration'; like: TaskRecord }
  | { kind: 'link-integration'; step: TaskRecord; dependencies: string[]; afresh: boolean }
  | { kind: 'drop-integration' | 'start' | 'review' | 'accept' | 'rebuild'; step: TaskRecord }
  | { kind: 'finish' | 'unfinish' };

const isAccepted = ({ status }: TaskRecord): boolean => status === 'accepted';

/** The accepted commits that a step starts from. A read-only step passes on those of its own dependencies. */
export function commitsFor(step: TaskRecord, steps: TaskRecord[]): string[] {
  const dependencies = steps.filter(({ id }) => step.dependencies.includes(id));
  return [...new Set(dependencies.flatMap((each) => each.result?.commit ?? commitsFor(each, steps)))];
}

function integrationMove(steps: TaskRecord[]): Move | null {
  const step = steps.find(({ kind }) => kind === 'integration');
  const others = steps.filter((each) => each !== step && each.status !== 'closed');
  const firstCode = others.find(({ kind }) => kind === 'code');
  if (!firstCode) return step && step.status !== 'closed' ? { kind: 'drop-integration', step } : null;
  if (!step) return { kind: 'add-integration', like: firstCode };
  // One that the loop itself dropped has no dependencies, and comes back.
  if (step.status === 'closed' && step.dependencies.length > 0) return null;
  const dependencies = others.map(({ id }) => id);
  // Its branch may hold the work of a step that has been closed since.
  const afresh =
    step.status === 'closed' || (step.attempt !== null && step.dependencies.some((id) => !dependencies.includes(id)));
  if (!isDeepStrictEqual(dependencies, step.dependencies))
    return { kind: 'link-integration', step, dependencies, afresh };
  const isOutdated = step.attempt && commitsFor(step, steps).some((commit) => !step.step?.builtOn.includes(commit));
  return isOutdated && others.every(isAccepted) ? { kind: 'rebuild', step } : null;
}

function stepMove(step: TaskRecord, steps: TaskRecord[], hasRoom: boolean): Move | null {
  if (step.status !== 'open' || step.paused || step.held !== null) return null;
  if (!step.attempt) {
    const isReady = steps.every((each) => !step.dependencies.includes(each.id) || isAccepted(each));
    return isReady && hasRoom ? { kind: 'start', step } : null;
  }
  const result = validResult(step);
  if (!result) return null;
  if (step.review?.resultId !== result.id) return { kind: 'review', step };
  return step.review.verdict === 'pass' && step.questions.length === 0 ? { kind: 'accept', step } : null;
}

/** `busy` are the steps whose sessions are being started. */
export function nextMove(goal: TaskRecord, steps: TaskRecord[], busy: ReadonlySet<string>): Move | null {
  const wanted = steps.filter(({ status }) => status !== 'closed');
  const integration = integrationMove(steps);
  const isIntegrated = wanted.some(({ kind }) => kind === 'integration') || wanted.every(({ kind }) => kind !== 'code');
  const isDone = integration === null && isIntegrated && wanted.length > 0 && wanted.every(isAccepted);
  // Also while it is paused: a result that no longer covers the steps must not be accepted.
  if (validResult(goal) && !isDone) return { kind: 'unfinish' };
  if (goal.paused) return null;
  if (integration) return integration;
  const underWay = steps.filter(
    (step) => step.status === 'open' && step.held === null && (step.attempt !== null || busy.has(step.id)),
  );
  const hasRoom = underWay.length < (goal.goal?.parallel ?? 0);
  for (const step of steps.filter(({ id }) => !busy.has(id))) {
    const move = stepMove(step, steps, hasRoom);
    if (move) return move;
  }
  return isDone && goal.goal?.split && !validResult(goal) ? { kind: 'finish' } : null;
}
