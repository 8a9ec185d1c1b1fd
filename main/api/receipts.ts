import * as z from 'zod';
import { CockpitError, keyConflict } from '../../shared/errors';
import type { Database } from '../store/database';
import { prepared } from '../store/prepared';
import { Table } from '../store/table';
import { sha256 } from '../system/secrets';

const Receipt = z.object({ id: z.string(), contentHash: z.string(), result: z.unknown(), createdAt: z.number() });

const ERASED = 'erased';

/** Idempotency keys: the same key returns the first result, and never runs a write twice. */
export class Receipts {
  readonly #rows: Table<z.infer<typeof Receipt>>;
  readonly #running = new Map<string, Promise<unknown>>();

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
        throw new CockpitError('SESSION_NOT_FOUND', 'That key was used for a session that has since been deleted.');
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

  /** Results hold titles and messages, which go with their session. The keys stay used. */
  erase(sessionId: string): void {
    prepared(this.db, 'UPDATE receipts SET result = json_quote(?) WHERE instr(result, ?)').run(ERASED, sessionId);
  }

  async #record(id: string, write: () => unknown, secret?: string): Promise<unknown> {
    try {
      const result = await write();
      this.#rows.update(id, { result: secret ? { ...(result as object), [secret]: null } : result });
      return result;
    } catch (error) {
      // A refusal changed nothing, so its key is free again.
      if (error instanceof CockpitError) this.#rows.delete(id);
      throw error;
    }
  }
}
