import * as z from 'zod';
import type { Database } from './database';
import { Table } from './table';

const Effect = z.object({
  id: z.string(),
  kind: z.string(),
  state: z.enum(['prepared', 'dispatched', 'confirmed', 'unknown']),
  updatedAt: z.number(),
});
export type EffectState = z.infer<typeof Effect>['state'];

/**
 * Record, then act. An effect on the outside world is `prepared` with the intent, `dispatched` before the first byte
 * leaves, then `confirmed` by evidence or left `unknown`. After a crash this tells "never sent" from "may have been".
 */
export class Ledger {
  readonly #effects: Table<z.infer<typeof Effect>>;

  constructor(db: Database) {
    this.#effects = new Table(db, 'effects', Effect);
  }

  prepare(id: string, kind: string): void {
    this.#effects.insert({ id, kind, state: 'prepared', updatedAt: Date.now() });
  }

  mark(id: string, state: Exclude<EffectState, 'prepared'>): void {
    this.#effects.update(id, { state, updatedAt: Date.now() });
  }

  /** For an effect that is known not to have happened. */
  forget(id: string): void {
    this.#effects.delete(id);
  }

  /** Whether the effect may have reached the outside. */
  wasDispatched(id: string): boolean {
    return (this.#effects.get(id)?.state ?? 'prepared') !== 'prepared';
  }
}
