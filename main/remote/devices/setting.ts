import * as z from 'zod';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

const Entry = z.object({ id: z.string(), value: z.unknown() });

/** One stored value. It is no preference, because every client reads those and a device may change them. */
export class Setting<Value> {
  readonly #entries: Table<z.infer<typeof Entry>>;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly id: string,
    /** Its default stands for a value that was never set. */
    private readonly schema: z.ZodType<Value>,
  ) {
    this.#entries = new Table(db, 'phoneSettings', Entry, ['value']);
  }

  get(): Value {
    return this.schema.parse(this.#entries.get(this.id)?.value);
  }

  set(value: Value): void {
    this.events.commit((emit) => {
      this.#entries.replace({ id: this.id, value });
      emit({ type: 'phone.changed' });
    });
  }
}
