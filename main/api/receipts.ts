import { z } from 'zod';
import { CockpitError } from '../../shared/errors';
import type { Database } from '../store/database';
import { Table } from '../store/table';
import { sha256 } from '../system/secrets';

const Receipt = z.object({ id: z.string(), contentHash: z.string(), result: z.unknown(), createdAt: z.number() });

/** Idempotency keys: the same key returns the first result, and never runs a write twice. */
export class Receipts {
  readonly #rows: Table<z.infer<typeof Receipt>>;
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(db: Database) {
    this.#rows = new Table(db, 'receipts', Receipt, ['result']);
  }

  async once(id: string, content: unknown, write: () => unknown): Promise<unknown> {
    const contentHash = sha256(JSON.stringify(content));
    const receipt = this.#rows.get(id);
    if (receipt) {
      if (receipt.contentHash !== contentHash) {
        throw new CockpitError('KEY_CONFLICT', 'That key was already used for a different request. Use a new key.');
      }
      const result = receipt.result ?? (await this.#running.get(id));
      if (result !== undefined) return result;
      const advice = 'Check whether it took effect, and if not, repeat it with a new key.';
      throw new CockpitError('OUTCOME_UNKNOWN', `The first request with that key was cut off. ${advice}`);
    }

    this.#rows.insert({ id, contentHash, createdAt: Date.now() });
    const running = this.#record(id, write);
    this.#running.set(id, running);
    return running.finally(() => this.#running.delete(id));
  }

  async #record(id: string, write: () => unknown): Promise<unknown> {
    try {
      const result = await write();
      this.#rows.update(id, { result });
      return result;
    } catch (error) {
      // A refusal changed nothing, so its key is free again.
      if (error instanceof CockpitError) this.#rows.delete(id);
      throw error;
    }
  }
}
