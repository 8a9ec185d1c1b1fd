import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { CockpitError, keyConflict } from '../../../shared/contract/errors';
import { sha256 } from '../crypto/secrets';
import type { Database } from '../store/database';
import { prepared } from '../store/prepared';
import { Table } from '../store/table';

const Receipt = z.object({ id: z.string(), contentHash: z.string(), result: z.unknown(), createdAt: z.number() });

const ERASED = 'erased';
const RETIRED = 'retired ';

/** Idempotency keys: the same key returns the first result, and never runs a write twice. */
export class Receipts {
  readonly #rows: Table<z.infer<typeof Receipt>>;
  readonly #running = new Map<string, Promise<unknown>>();

  /** For each write that is running, the records that were deleted meanwhile. */
  readonly #erasedDuring = new Set<string[]>();

  constructor(private readonly db: Database) {
    this.#rows = new Table(db, 'receipts', Receipt, ['result']);
  }

  async once(id: string, content: unknown, write: () => unknown, secret?: string): Promise<unknown> {
    const contentHash = sha256(JSON.stringify(content));
    const receipt = this.#rows.get(id);
    if (receipt) {
      if (receipt.contentHash !== contentHash) throw keyConflict();
      const result = receipt.result ?? (await this.#running.get(id));
      if (result === ERASED)
        throw new CockpitError('SESSION_NOT_FOUND', 'That key was used for something that has since been deleted.');
      if (result !== undefined) return result;
      const advice = 'Check whether it took effect, and if not, repeat it, with a new key if you gave one.';
      throw new CockpitError('OUTCOME_UNKNOWN', `The first request with that key was cut off. ${advice}`);
    }

    this.#rows.insert({ id, contentHash, createdAt: Date.now() });
    return this.#run(id, write, secret);
  }

  /** For a write that minds its own keys: records for `lookUp` that it was done, and never stands in its way. */
  async note(id: string, write: () => unknown): Promise<unknown> {
    this.#rows.replace({ id, contentHash: '', result: null, createdAt: Date.now() });
    let result: unknown;
    await this.#run(id, async () => {
      result = await write();
      return {};
    });
    return result;
  }

  #run(id: string, write: () => unknown, secret?: string): Promise<unknown> {
    const running = this.#record(id, write, secret);
    this.#running.set(id, running);
    return running.finally(() => this.#running.delete(id));
  }

  /** What came of a key, once any write that is running under it has ended. */
  async lookUp(id: string): Promise<{ outcome: 'done' | 'absent' | 'unknown'; result?: unknown }> {
    await this.#running.get(id)?.catch(() => undefined);
    const receipt = this.#rows.get(id);
    if (!receipt) return { outcome: 'absent' };
    const { result } = receipt;
    return result === null || result === ERASED ? { outcome: 'unknown' } : { outcome: 'done', result };
  }

  /** Results hold titles and messages, which go with the record of that id. The keys stay used. */
  erase(id: string): void {
    for (const ids of this.#erasedDuring) ids.push(id);
    prepared(this.db, 'UPDATE receipts SET result = json_quote(?) WHERE instr(result, ?)').run(ERASED, id);
  }

  /** For a key that was stored with its own record, when that is deleted. */
  retire(id: string): void {
    this.#rows.replace({ id: RETIRED + id, contentHash: '', result: ERASED, createdAt: Date.now() });
  }

  isRetired(id: string): boolean {
    return this.#rows.get(RETIRED + id) !== undefined;
  }

  /** Deletes some of the keys that were used before that time, and says whether there may be more. */
  expire(before: number): boolean {
    const some = 'DELETE FROM receipts WHERE rowid IN (SELECT rowid FROM receipts WHERE createdAt < ? LIMIT 500)';
    return prepared(this.db, some).run(before).changes > 0;
  }

  async #record(id: string, write: () => unknown, secret?: string): Promise<unknown> {
    const erased: string[] = [];
    this.#erasedDuring.add(erased);
    try {
      const result = await write();
      const kept = secret ? { ...(result as object), [secret]: null } : result;
      // A deletion's own result may be the whole record.
      const tellsOf = (deleted: string): boolean =>
        !isDeepStrictEqual(kept, { id: deleted }) && JSON.stringify(kept).includes(deleted);
      this.#rows.update(id, { result: erased.some(tellsOf) ? ERASED : kept });
      return result;
    } catch (error) {
      // A refusal changed nothing, so its key is free again.
      if (error instanceof CockpitError) this.#rows.delete(id);
      throw error;
    } finally {
      this.#erasedDuring.delete(erased);
    }
  }
}
