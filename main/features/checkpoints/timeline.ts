import { randomUUID } from 'node:crypto';
import type { LeftAlone } from '../../../shared/features/checkpoints/model';
import { SerialByKey, type Serial } from '../../../shared/lib/serial';
import type { Clock } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import type { Git } from '../../foundation/git/git';
import { treeChanges, treeWith, type PathChange } from '../../foundation/git/objects';
import { isCoveredBy, takeSnapshot, type EarlierSnapshot, type Skipped } from '../../foundation/git/snapshot';
import { noteFailure } from '../../foundation/log/log';
import { activitiesOf } from './attribution';
import { dateChanges, isUnchangedSince } from './file-times';
import { newlyIgnored } from './ignored';
import { keepTree } from './refs';
import type { Checkpoint, Location, Span, Tables } from './tables';

const TIMED_CHECKPOINTS = 3;
/** A slow checkout is tried again after this many times what it took. */
const TRUSTED_DURATIONS = 30;

export interface TimelineContext {
  tables: Tables;
  events: EventLog;
  clock: Clock;
}

export interface CheckpointOptions {
  /** Changes from this moment on belong after the checkpoint. It is asked once the files have been read. */
  until?: () => number;
  /** From now on the files may change. */
  onRead?: () => void;
  /** What changed since the last checkpoint is our own doing. */
  isOurs?: boolean;
}

/** What the snapshots on both sides of a step leave out, and which may have changed. */
function skippedBetween(before: Skipped[], after: Skipped[], changes: PathChange[]): LeftAlone[] {
  const isIn = (list: Skipped[], { path, stamp }: Skipped): boolean =>
    list.some((each) => each.path === path && each.stamp === stamp);
  const changed = [...before, ...after].filter(
    (each) => !isIn(before, each) || !isIn(after, each) || changes.some(({ path }) => isCoveredBy(path, [each])),
  );
  return [...new Map(changed.map(({ path, why }) => [path, { path, why }])).values()];
}

/** One checkout's checkpoints. What changed between two is saved as a step of each session that had a span open. */
export class Timeline {
  #timings: { at: number; ms: number }[] = [];
  #latest: EarlierSnapshot | undefined;

  constructor(
    readonly location: Location,
    readonly git: Git,
    /** Its checkpoints, and the changes to its spans, happen in this order. */
    readonly inOrder: Serial,
    private readonly context: TimelineContext,
  ) {}

  get lastTookMs(): number {
    return this.#timings.at(-1)?.ms ?? 0;
  }

  /** Goes by the best of the last few, and not for long, so that one busy moment does not count. */
  takesLongerThan(ms: number): boolean {
    const best = Math.min(...this.#timings.map((timing) => timing.ms));
    const age = this.context.clock.now() - (this.#timings.at(-1)?.at ?? 0);
    return this.#timings.length > 1 && best > ms && age < TRUSTED_DURATIONS * best;
  }

  openSpans(): Span[] {
    return this.context.tables.spans.select("WHERE root = ? AND state = 'open' ORDER BY rowid", this.location.root);
  }

  /** Within `inOrder`. Whether the last checkpoint is kept, and has these files as they are now. */
  async stillHolds(paths: string[]): Promise<boolean> {
    const { root } = this.location;
    const last = this.context.tables.checkpoints.get(root);
    if (!last || this.openSpans().length === 0) return false;
    return (await Promise.all(paths.map((path) => isUnchangedSince(root, path, last.asOf)))).every(Boolean);
  }

  /** Within `inOrder`. Resolves to false if a file had changed again before it was read. */
  async checkpoint({ until = () => Infinity, onRead, isOurs = false }: CheckpointOptions = {}): Promise<boolean> {
    const { git, location } = this;
    const { tables, events, clock } = this.context;
    const [startedAt, start] = [Date.now(), clock.now()];
    // Git may have collected a tree that no open span keeps.
    const isKept =
      this.openSpans().length > 0 && this.#latest?.snapshot.tree === tables.checkpoints.get(location.root)?.tree;
    let limit = Infinity;
    const snapshot = await takeSnapshot(git, {
      earlier: isKept ? this.#latest : undefined,
      onRead: () => {
        this.#timings = [...this.#timings, { at: clock.now(), ms: clock.now() - start }].slice(-TIMED_CHECKPOINTS);
        limit = until();
        onRead?.();
      },
    });
    this.#latest = { snapshot, startedAt };

    const open = isOurs ? [] : this.openSpans();
    const last = tables.checkpoints.get(location.root);
    // With no span open, git may have collected the last checkpoint.
    const from = open.length > 0 ? last?.tree : limit === Infinity ? null : await this.#existing(last, snapshot.head);
    const all = from && from !== snapshot.tree ? await treeChanges(git, from, snapshot.tree) : [];
    const { late, revealed } = await dateChanges(location.root, all, last?.asOf ?? 0, limit);
    const ignored = [...revealed.map(({ path }) => path), ...(await newlyIgnored(git, all))];
    const earlier = late.map(({ path, before }): [string, PathChange['before']] => [path, before]);
    let tree = late.length === all.length && from ? from : snapshot.tree;
    if (late.length > 0 && late.length < all.length) tree = await treeWith(git, tree, earlier);

    const skipped: LeftAlone[] = [
      ...skippedBetween(last?.skipped ?? [], snapshot.skipped, all),
      ...ignored.map((path) => ({ path, why: 'ignored' as const })),
    ];
    const wasRestricted = new Set(last?.restricted);
    const restricted = all.flatMap(({ path, after }) => (!after && wasRestricted.has(path) ? path : []));
    if (tree !== last?.tree) await this.keep(tree, this.openSpans());
    events.commit(() => {
      tables.checkpoints.replace({
        id: location.root,
        tree,
        skipped: snapshot.skipped,
        restricted: [...snapshot.restricted, ...late.map(({ path }) => path).filter((path) => wasRestricted.has(path))],
        asOf: Math.min(startedAt, limit),
      });
      if (!last || isOurs || (tree === last.tree && skipped.length === 0)) return;
      // Read again, since a session may have been deleted meanwhile.
      for (const activity of activitiesOf(this.openSpans())) {
        const trees = { before: last.tree, after: tree };
        tables.steps.insert({
          id: randomUUID(),
          ...location,
          ...activity,
          ...trees,
          skipped,
          restricted,
          at: clock.now(),
        });
      }
    });
    return late.length === 0;
  }

  /** Within `inOrder`, after a checkpoint. */
  async open(span: Pick<Span, 'id' | 'sessionId' | 'kind' | 'paths'>): Promise<void> {
    const isKept = this.openSpans().some(({ sessionId }) => sessionId === span.sessionId);
    this.save({ ...span, state: 'open' });
    const tree = this.context.tables.checkpoints.get(this.location.root)?.tree;
    if (tree && !isKept) await this.keep(tree, [span]);
  }

  save(span: Pick<Span, 'id' | 'sessionId' | 'kind' | 'paths' | 'state'>): void {
    this.context.tables.spans.replace({ ...span, ...this.location, at: this.context.clock.now() });
  }

  /** Runs a write of our own, so that no turn or request is taken for its author. */
  asOurs<Result>(write: () => Promise<Result>): Promise<Result> {
    return this.inOrder(async () => {
      if (this.openSpans().length === 0) return write();
      await this.checkpoint();
      return write().finally(() =>
        this.checkpoint({ isOurs: true }).catch((error: unknown) => noteFailure('Failed: take a checkpoint', error)),
      );
    });
  }

  keep(tree: string, owners: Pick<Span, 'sessionId'>[]): Promise<void> {
    return keepTree(
      this.git,
      tree,
      owners.map(({ sessionId }) => sessionId),
    );
  }

  async #existing(last: Checkpoint | undefined, head: string | null): Promise<string | null> {
    const isThere = last && (await this.git.runExpecting(['cat-file', '-e', last.tree], [1])).code === 0;
    return isThere ? last.tree : head && this.git.run(['rev-parse', `${head}^{tree}`]);
  }
}

/** Gives the one timeline of each checkout. */
export function timelinesOf(context: TimelineContext, gitIn: (folder: string) => Git): (at: Location) => Timeline {
  const timelines = new Map<string, Timeline>();
  // Apart from the timelines, so that the order holds when a new worktree takes a removed one's path.
  const queues = new SerialByKey<string>();
  context.events.subscribe(({ event }) => {
    if (event.type === 'worktree.saved' && event.worktree.state === 'removed') timelines.delete(event.worktree.path);
  });
  return ({ root, repository }) => {
    const known = timelines.get(root);
    const timeline =
      known ?? new Timeline({ root, repository }, gitIn(root), (task) => queues.run(root, task), context);
    timelines.set(root, timeline);
    return timeline;
  };
}
