import { setTimeout as delay } from 'node:timers/promises';
import { platform } from './platform';
import type { Incarnation, ProcessInfo } from './process-info';
import { isAlive, isSameProcess, listProcesses, withDescendants } from './processes';
import { Unsupported } from './unsupported';

const CHECK_INTERVAL_MS = 50;
const KILL_TIMEOUT_MS = 3_000;

export interface ProcessTree {
  root: Incarnation;
  /** A `NAME=value` that only this tree inherits. On Linux it finds the members that left their parents. */
  marker?: string;
  /** The holder of its terminal. On Windows, its Job Object finds them instead. */
  holder?: Incarnation;
  /** Leaves its children alone, because others depend on them. */
  rootOnly?: boolean;
}

async function carriesMarker(pid: number, marker?: string): Promise<boolean> {
  if (marker === undefined) return false;
  const environment = await platform.processes.environmentOf(pid);
  // Members are then found by ancestry and process group alone.
  if (environment instanceof Unsupported) return false;
  return Object.entries(environment).some((entry) => entry.join('=') === marker);
}

/** Whether each process is a member, whatever its ancestry. */
async function areMarked({ marker, holder }: ProcessTree, all: ProcessInfo[]): Promise<boolean[]> {
  const { jobObjects } = platform.processes;
  if (!holder || !jobObjects) return Promise.all(all.map((info) => carriesMarker(info.pid, marker)));
  const pids = await jobObjects.pidsIn(holder);
  // The holder and its console stay, to report the end.
  return all.map(({ pid, parentPid }) => pids.includes(pid) && pid !== holder.pid && parentPid !== holder.pid);
}

/** `known` are earlier members, which still count after their parent has died. */
export async function members(tree: ProcessTree, known: Incarnation[]): Promise<ProcessInfo[]> {
  const all = (await listProcesses()).filter((info) => info.pid !== process.pid);
  const marked = await areMarked(tree, all);
  const found = all.filter((info, index) => marked[index] || known.some((each) => isSameProcess(each, info)));
  if (tree.rootOnly) return found;
  // A group's number cannot be taken by another while it has a member. A tree with a marker has the group to itself.
  const ownsGroup = tree.marker !== undefined && found.some(({ group }) => group === tree.root.pid);
  return withDescendants(
    ownsGroup ? all.filter((info) => found.includes(info) || info.group === tree.root.pid) : found,
    all,
  );
}

async function signal(targets: Incarnation[], name: NodeJS.Signals): Promise<void> {
  for (const target of targets) {
    if (!(await isAlive(target))) continue;
    try {
      process.kill(target.pid, name);
    } catch {
      // Gone meanwhile, or another user's: the final check reports what is left.
    }
  }
}

export interface EndOptions {
  signals: NodeJS.Signals[];
  graceMs: number;
  /** When the root only waits for its child: the signal that makes it stay until the rest has gone. */
  holdRoot?: NodeJS.Signals;
}

/** Asks the tree to end, kills what is left after the grace period, and returns the processes that survived both. */
export async function endProcessTree(tree: ProcessTree, options: EndOptions): Promise<ProcessInfo[]> {
  const first = await members(tree, [tree.root]);
  let left = first;
  const isHeldRoot = ({ pid }: ProcessInfo): boolean => options.holdRoot !== undefined && pid === tree.root.pid;
  // What a held root starts later is only its way of waiting.
  const isRootWaiting = (info: ProcessInfo): boolean =>
    left.some((parent) => isHeldRoot(parent) && parent.pid === info.parentPid) &&
    !first.some((each) => isSameProcess(each, info));
  const others = (): ProcessInfo[] => left.filter((info) => !isHeldRoot(info) && !isRootWaiting(info));

  async function waitFor(done: () => boolean, timeoutMs: number, beforeEachCheck?: () => Promise<void>): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    while (!done() && performance.now() < deadline) {
      await beforeEachCheck?.();
      await delay(CHECK_INTERVAL_MS);
      left = await members(tree, left);
    }
  }

  if (options.holdRoot) await signal([tree.root], options.holdRoot);
  for (const name of options.signals) await signal(others(), name);
  await waitFor(() => others().length === 0, options.graceMs);
  // The root is left to report its child's exit code.
  await waitFor(
    () => left.length === 0,
    KILL_TIMEOUT_MS,
    () =>
      signal(
        left.filter((info) => !isHeldRoot(info)),
        'SIGKILL',
      ),
  );
  return left;
}
