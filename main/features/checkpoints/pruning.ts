import type { Database } from 'better-sqlite3';
import type { SessionId } from '../../../shared/contract/ids';
import type { Sessions } from '../../core/sessions/sessions';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { Git } from '../../foundation/git/git';
import { noteFailure } from '../../foundation/log/log';
import { prepared } from '../../foundation/store/prepared';
import type { Recorder } from './recorder';
import { releaseTrees } from './refs';

const DAY_MS = 24 * 60 * 60_000;
export const KEPT_DAYS = 14;
const AFTER_START_MS = 60_000;

const OWNERS = `SELECT sessionId, repository, at FROM spans UNION ALL SELECT sessionId, repository, at FROM steps
  UNION ALL SELECT sessionId, repository, at FROM reversals`;
const NEEDED = `
  SELECT before FROM steps WHERE sessionId = @id AND at >= @since
  UNION SELECT after FROM steps WHERE sessionId = @id AND at >= @since
  UNION SELECT tree FROM reversals WHERE sessionId = @id AND at >= @since
  UNION SELECT tree FROM checkpoints WHERE id IN (SELECT root FROM spans WHERE sessionId = @id AND at >= @since)`;

interface Owner {
  sessionId: SessionId;
  repository: string;
}

/** Removes old checkpoints, and those of a session that is deleted. The refs go first, since the rows lead to them. */
export class Pruning {
  readonly #timer: ClockTimer;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly gitIn: (folder: string) => Git,
    sessions: Sessions,
    recorder: Recorder,
  ) {
    this.#timer = clock.timer('prune checkpoints', () => this.#prune());
    sessions.events.on('deleting', (id, work) => work.push(recorder.settled(id).then(() => this.#release(id))));
  }

  start(): void {
    this.#timer.start(AFTER_START_MS);
  }

  async #release(id: SessionId): Promise<void> {
    const sql = `SELECT DISTINCT sessionId, repository FROM (${OWNERS}) WHERE sessionId = ?`;
    for (const owner of prepared<[string], Owner>(this.db, sql).all(id))
      await this.#releaseBefore(owner, Number.MAX_SAFE_INTEGER);
  }

  #releaseBefore({ sessionId: id, repository }: Owner, since: number): Promise<void> {
    const needed = (): Set<string> => new Set(prepared<[object], string>(this.db, NEEDED).pluck().all({ id, since }));
    return releaseTrees(this.gitIn(repository), id, needed).catch((error: unknown) =>
      noteFailure('Failed: release checkpoints', error),
    );
  }

  async #prune(): Promise<void> {
    const { db } = this;
    this.#timer.start(DAY_MS);
    const since = this.clock.now() - KEPT_DAYS * DAY_MS;
    const sql = `SELECT DISTINCT sessionId, repository FROM (${OWNERS}) WHERE at < ?`;
    for (const owner of prepared<[number], Owner>(db, sql).all(since)) await this.#releaseBefore(owner, since);
    db.transaction(() => {
      for (const table of ['spans', 'steps', 'reversals']) prepared(db, `DELETE FROM ${table} WHERE at < ?`).run(since);
      // One that was just taken has no span yet.
      prepared(db, 'DELETE FROM checkpoints WHERE id NOT IN (SELECT root FROM spans) AND asOf < ?').run(
        Date.now() - DAY_MS,
      );
    })();
  }
}
