import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../clock/clock';
import { sha256 } from '../crypto/secrets';
import type { Database } from './database';
import { prepared } from './prepared';
import { Table } from './table';

const Row = z.object({
  id: z.string(),
  contentHash: z.string(),
  result: z.unknown(),
  /** For a resumable write: the record that it made or changed. */
  recordId: z.string().nullable(),
  createdAt: z.number(),
});
type Row = z.infer<typeof Row>;

const ERASED = 'erased';

/** What a resumable write gets. */
export interface Receipt {
  key: string;
  /** Null unless this key has already had its effect. */
  recordId: string | null;
  /** Call it in the transaction that has the effect. */
  save(recordId: string): void;
}

const hashOf = (request: unknown): string => sha256(JSON.stringify(request));

/** Idempotency keys, for every caller and every command. A key never runs a write twice. */
export class Receipts {
  readonly #rows: Table<Row>;
  readonly #running = new Map<string, Promise<unknown>>();
  /** For each write that is running, the records that were deleted meanwhile. */
  readonly #erasedDuring = new Set<string[]>();

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'receipts', Row, ['result']);
  }

  /** The receipt is saved before the write begins. A repeat gives the first result, or says that it is unknown. */
  async once(key: string, request: unknown, write: () => unknown, secret?: string): Promise<unknown> {
    const receipt = this.#find(key, request);
    if (!receipt) {
      this.#insert(key, request, null);
      return this.#track(key, this.#saveResult(key, write, secret));
    }
    const result = receipt.result ?? (await this.#running.get(key));
    if (result === ERASED)
      throw new CockpitError(
        'SESSION_NOT_FOUND',
        'That key was used for something that has since been deleted. Use a new key.',
      );
    if (result !== undefined) return result;
    const advice = 'Check whether it took effect, and if not, repeat it, with a new key if you gave one.';
    throw new CockpitError('OUTCOME_UNKNOWN', `The first request with that key was cut off. ${advice}`);
  }

  /** The write saves the receipt together with its effect, so without one it is safe to begin again. */
  async resumable(key: string, request: unknown, write: (receipt: Receipt) => Promise<unknown>): Promise<unknown> {
    const recordId = this.#find(key, request)?.recordId ?? null;
    let isSaved = recordId !== null;
    const save = (id: string): void => {
      this.#insert(key, request, id);
      isSaved = true;
    };
    try {
      return await this.#track(key, write({ key, recordId, save }));
    } catch (error) {
      // Of two calls at once, the second cannot save its receipt, and gets the first one's record.
      if (isSaved || !this.#rows.get(key)?.recordId) throw error;
      return this.resumable(key, request, write);
    }
  }

  /** What came of a key, once any write that is running under it has ended. */
  async lookUp(key: string): Promise<{ outcome: 'done' | 'absent' | 'unknown'; result?: unknown }> {
    await this.#running.get(key)?.catch(() => undefined);
    const receipt = this.#rows.get(key);
    if (!receipt) return { outcome: 'absent' };
    const { result, recordId } = receipt;
    if (recordId !== null) return { outcome: 'done' };
    return result === null || result === ERASED ? { outcome: 'unknown' } : { outcome: 'done', result };
  }

  /** Results hold titles and messages, which go with the record of that id. The keys stay used. */
  erase(id: string): void {
    for (const ids of this.#erasedDuring) ids.push(id);
    prepared(this.db, 'UPDATE receipts SET result = json_quote(?) WHERE instr(result, ?)').run(ERASED, id);
  }

  /** A resumable write's key lasts as long as its record. This lets it expire like any other. */
  release(recordId: string): void {
    const update = 'UPDATE receipts SET result = json_quote(?), createdAt = ? WHERE recordId = ?';
    prepared(this.db, update).run(ERASED, this.clock.now(), recordId);
  }

  /** Deletes some of the keys that were used before that time, and says whether there may be more. */
  expire(before: number): boolean {
    const some =
      'SELECT rowid FROM receipts WHERE createdAt < ? AND (recordId IS NULL OR result IS NOT NULL) LIMIT 500';
    return prepared(this.db, `DELETE FROM receipts WHERE rowid IN (${some})`).run(before).changes > 0;
  }

  #find(key: string, request: unknown): Row | undefined {
    const receipt = this.#rows.get(key);
    if (!receipt || receipt.contentHash === hashOf(request)) return receipt;
    throw new CockpitError('KEY_CONFLICT', 'That key was already used for a different request. Use a new key.');
  }

  #insert(id: string, request: unknown, recordId: string | null): void {
    this.#rows.insert({ id, contentHash: hashOf(request), recordId, createdAt: this.clock.now() });
  }

  #track(key: string, running: Promise<unknown>): Promise<unknown> {
    if (this.#running.has(key)) return running;
    this.#running.set(key, running);
    return running.finally(() => this.#running.delete(key));
  }

  async #saveResult(key: string, write: () => unknown, secret?: string): Promise<unknown> {
    const erased: string[] = [];
    this.#erasedDuring.add(erased);
    try {
      const result = await write();
      const kept = secret ? { ...(result as object), [secret]: null } : result;
      // A deletion's own result may be the whole record.
      const tellsOf = (deleted: string): boolean =>
        !isDeepStrictEqual(kept, { id: deleted }) && JSON.stringify(kept).includes(deleted);
      this.#rows.update(key, { result: erased.some(tellsOf) ? ERASED : kept });
      return result;
    } catch (error) {
      // A refusal changed nothing, so its key is free again.
      if (error instanceof CockpitError) this.#rows.delete(key);
      throw error;
    } finally {
      this.#erasedDuring.delete(erased);
    }
  }
}
