import { refOf, type TaskRecord } from '../../../shared/features/tasks/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { refsOf, refuseAutomation, requireOpen } from './change';
import type { TaskStore } from './task-store';

const MAX_DEPTH = 8;

/** A way from a node back to itself, or null. */
export function findCycle<Node>(start: Node, next: (node: Node) => Node[]): Node[] | null {
  const cameFrom = new Map<Node, Node>();
  const reached = [start];
  for (const node of reached) {
    for (const following of next(node)) {
      if (following === start) {
        const way = [node, start];
        for (let before = cameFrom.get(node); before !== undefined; before = cameFrom.get(before)) way.unshift(before);
        return way;
      }
      if (cameFrom.has(following)) continue;
      cameFrom.set(following, node);
      reached.push(following);
    }
  }
  return null;
}

/** Call it in the transaction that stored the task's links, which its refusal takes back. */
export function checkLinks(store: TaskStore, task: TaskRecord): void {
  const { ancestors, children, dependencies } = store.relativesOf(task);
  if (ancestors[0] || dependencies[0] || task.coordinatorId || children[0] || task.kind !== 'task')
    refuseAutomation(task, 'parent, child, dependency or coordinator');
  if (task.review) refuseAutomation(task, 'review');
  if (task.purpose === 'automation' && store.dependantsOf(task).length > 0)
    refuseAutomation(task, 'task that depends on it');
  for (const other of [...ancestors, ...dependencies])
    refuseAutomation(other, `child or dependant, and ${refOf(other)} is one`);
  if (ancestors[0]) requireOpen(ancestors[0]);
  if (ancestors.length >= MAX_DEPTH) throw new CockpitError('TOO_LARGE', `Tasks nest ${MAX_DEPTH} deep at most.`);

  // A task waits for its dependencies to start, and for its children to be accepted.
  const awaited = (id: string): string[] => [
    ...store.select(id).dependencies,
    ...store.list({ parentId: id }).map((child) => child.id),
  ];
  const cycle = findCycle(task.id, awaited)?.map((id) => store.select(id));
  if (!cycle) return;
  const others = cycle.filter(({ id }) => id !== task.id);
  throw new CockpitError(
    'DEPENDENCY_CYCLE',
    `"${task.title}" would wait for itself${others.length > 0 ? `, by way of ${refsOf(others)}` : ''}.`,
  );
}
