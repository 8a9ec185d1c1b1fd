import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { SessionId } from '../../../shared/contract/ids';
import type { Reversal } from '../../../shared/features/checkpoints/model';
import { listed, revealInvisible } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Notices } from '../../core/turns/notices';
import { MODES, treeWith, writeBlobs, type PathChange, type TreeEntry } from '../../foundation/git/objects';
import { noteFailure } from '../../foundation/log/log';
import { pathsIn } from './checkouts';
import {
  blockingParent,
  isSameVersion,
  readVersion,
  temporaryFor,
  writeAll,
  type FileWrite,
  type Version,
} from './disk';
import { planReverse, versionsOf } from './reverse';
import type { Location, ReversalRow } from './tables';
import type { Timeline, TimelineContext } from './timeline';

export const UNDO_NOTICE = 'undo';

export type NewReversal = Pick<ReversalRow, 'sessionId' | 'action' | 'subject'> &
  Partial<Pick<ReversalRow, 'pieces' | 'told' | 'restores'>>;

interface ReversalContext extends TimelineContext {
  notices: Notices;
  sessionStore: SessionStore;
  timelineAt: (location: Location) => Timeline;
}

/** It does not quote the message or the command, which the agent might take for an order to do it again. */
function noticeOf({ files }: ReversalRow, isUndone: boolean): string {
  const what = isUndone ? 'undid some of your changes' : 'put back changes of yours that had been undone';
  return [
    `Note from Wheelhouse: the operator ${what}.`,
    `These files have changed, so read them again before you edit them: ${revealInvisible(listed(files.map(({ path }) => path)))}.`,
    'Do no work because of this note. Reply only "Noted".',
  ].join(' ');
}

/** Our own writes to a checkout. Each saves the exact bytes that it replaces first, so that it can be taken back. */
export class Reversals {
  constructor(private readonly context: ReversalContext) {}

  /** Newest first. */
  of(sessionId: SessionId): Reversal[] {
    return this.#select('sessionId = ?', sessionId).map((row) => this.#toReversal(row));
  }

  /** The keys of the changes in a checkout that stand undone. */
  undonePieces(root: string): Set<string> {
    const undos = this.#select("root = ? AND action = 'undo'", root);
    return new Set(undos.flatMap((row) => (this.#isRestored(row) ? [] : row.pieces)));
  }

  find(sessionId: SessionId, id: string | undefined): ReversalRow {
    const rows = this.#select('sessionId = ?', sessionId);
    const row = rows.find((each) => each.id === (id ?? each.id));
    if (!row)
      throw new CockpitError(
        'NOTHING_TO_UNDO',
        'There is no such discard or undo. See: wheelhouse changes history SESSION',
      );
    if (this.#isRestored(row)) throw new CockpitError('NOTHING_TO_UNDO', 'That was put back already.');
    return row;
  }

  async restore(row: ReversalRow): Promise<Reversal> {
    const { id, sessionId, subject, files, told } = row;
    const timeline = this.context.timelineAt(row);
    const pieces = files.map((file) => ({ ...file, isExact: true }));
    const writes = await planReverse(timeline.git, pieces);
    return this.apply(timeline, writes, { sessionId, subject, told, action: 'restore', restores: id });
  }

  apply(timeline: Timeline, writes: FileWrite[], fields: NewReversal): Promise<Reversal> {
    const { tables, clock, sessionStore } = this.context;
    const { root } = timeline.location;
    return timeline.asOurs(async () => {
      // An agent whose folder is gone can run no command, and cannot be resumed.
      const sessions = sessionStore.current([fields.sessionId]);
      const inUse = await pathsIn(root, [...new Set(sessions.map(({ cwd }) => cwd))]);
      const [files, tree] = await this.#store(timeline, writes);
      const row = tables.reversals.insert({
        ...{ id: randomUUID().slice(0, 8), pieces: [], told: [], at: clock.now() },
        ...{ ...timeline.location, ...fields, files, tree, state: 'writing' },
      });
      const isWritten = await timeline
        .keep(tree, [fields])
        .then(() => writeAll({ root, id: row.id, inUse }, writes))
        .catch(async (error: Error) => {
          const outcome = (await this.#settle(row))
            ? 'Only some of the files could be written. To see which: wheelhouse changes history SESSION.'
            : 'The files could not be written, and were left as they were.';
          throw new CockpitError('UNDO_CONFLICT', `${outcome} ${error.message}`);
        });
      if (!isWritten) {
        tables.reversals.delete(row.id);
        throw new CockpitError(
          'CHANGES_CHANGED',
          'Nothing was changed, since a file was written meanwhile. Look at it again first.',
        );
      }
      return this.#finish(row.id, { state: 'done' });
    });
  }

  /** At start-up. Nothing is written again: the record is made to say what the disk says. */
  async settleCutOff(): Promise<void> {
    for (const row of this.context.tables.reversals.select("WHERE state = 'writing'")) await this.#settle(row);
  }

  /** Null if it wrote nothing. */
  async #settle(row: ReversalRow): Promise<Reversal | null> {
    const { changed, isWhole } = await this.#inspect(row).catch((error: unknown) => {
      noteFailure('Failed: look at the files of an undo that was cut off', error);
      return { changed: row.files, isWhole: false };
    });
    if (isWhole) return this.#finish(row.id, { state: 'done' });
    if (changed.length === 0) {
      this.context.tables.reversals.delete(row.id);
      return null;
    }
    // What it was to undo or put back still stands, so that doing it again writes the rest.
    const told = row.restores ? [] : row.told;
    return this.#finish(row.id, { state: 'partial', files: changed, pieces: [], restores: null, told });
  }

  /** Also removes the temporary file that it may have left. */
  async #inspect(row: ReversalRow): Promise<{ changed: PathChange[]; isWhole: boolean }> {
    const versionOf = await versionsOf(this.context.timelineAt(row).git, row.files);
    const changed = [];
    let isWhole = true;
    for (const file of row.files) {
      const { path } = file;
      if (!(await blockingParent(row.root, path))) await rm(temporaryFor(row.root, path, row.id), { force: true });
      const found = await readVersion(row.root, path);
      const is = (version: Version | undefined): boolean =>
        found !== undefined && version !== undefined && isSameVersion(found, version);
      if (!is(versionOf(file.before))) changed.push(file);
      isWhole &&= is(versionOf(file.after));
    }
    return { changed, isWhole };
  }

  #finish(id: string, patch: Partial<ReversalRow>): Reversal {
    return this.context.events.commit((emit) => {
      const row = this.context.tables.reversals.update(id, patch);
      this.#tell(row);
      emit({ type: 'changes.reversed', sessionId: row.sessionId }, row.sessionId);
      return this.#toReversal(row);
    });
  }

  /** Newest first, without one that is still being written. */
  #select(condition: string, ...values: string[]): ReversalRow[] {
    return this.context.tables.reversals.select(
      `WHERE ${condition} AND state != 'writing' ORDER BY rowid DESC`,
      ...values,
    );
  }

  async #store({ git }: Timeline, writes: FileWrite[]): Promise<[PathChange[], tree: string]> {
    const versions = writes.flatMap(({ from, to }) => [from, to]).filter((version) => version !== null);
    const ids = await writeBlobs(
      git,
      versions.map(({ bytes }) => bytes),
    );
    const idOf = new Map(versions.map((version, index) => [version, ids[index] ?? '']));
    const toEntry = (version: Version): TreeEntry | null =>
      version && { mode: version.mode, id: idOf.get(version) ?? '' };
    const tree = await treeWith(
      git,
      null,
      ids.map((id) => [id, { mode: MODES.file, id }]),
    );
    return [writes.map(({ path, from, to }) => ({ path, before: toEntry(from), after: toEntry(to) })), tree];
  }

  /** An agent that has not heard of what is now put back hears of neither. */
  #tell(row: ReversalRow): void {
    const { notices } = this.context;
    const untold = row.restores ? notices.unsent(row.restores).map(({ sessionId }) => sessionId) : [];
    if (row.restores) notices.withdraw(row.restores);
    for (const sessionId of row.told.filter((id) => !untold.includes(id)))
      notices.add(row.id, { sessionId, kind: UNDO_NOTICE, text: noticeOf(row, this.#leavesUndone(row)) });
  }

  #leavesUndone({ restores }: ReversalRow): boolean {
    const earlier = restores && this.context.tables.reversals.get(restores);
    return restores === null || Boolean(earlier && !this.#leavesUndone(earlier));
  }

  #isRestored({ id, sessionId }: ReversalRow): boolean {
    const later = this.#select('sessionId = ? AND restores = ?', sessionId, id);
    return later.some((row) => !this.#isRestored(row));
  }

  #toReversal(row: ReversalRow): Reversal {
    const { id, sessionId, action, subject, files, at } = row;
    return {
      id,
      sessionId,
      action,
      subject,
      paths: files.map(({ path }) => path),
      isRestored: this.#isRestored(row),
      isPartial: row.state === 'partial',
      at,
    };
  }
}
