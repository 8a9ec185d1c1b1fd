import * as z from 'zod';
import type { Clock } from '../../foundation/clock/clock';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import { Table } from '../../foundation/store/table';

const LastScreen = z.object({ id: z.string(), text: z.string(), savedAt: z.number() });

/** The end of each session's terminal, which is what remains of it once it has ended or is lost. */
export class LastScreens {
  readonly #rows: Table<z.infer<typeof LastScreen>>;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'lastScreens', LastScreen);
  }

  get(id: string): string {
    return this.#rows.get(id)?.text ?? '';
  }

  save(id: string, text: string): void {
    if (text === this.get(id)) return;
    // The search index follows these times, so they rise even if the clock is set back.
    const latest = prepared<[], number>(this.db, 'SELECT max(savedAt) FROM lastScreens').pluck().get() ?? 0;
    this.#rows.replace({ id, text, savedAt: Math.max(this.clock.now(), latest + 1) });
  }
}
