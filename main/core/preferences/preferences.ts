import { EventEmitter } from 'node:events';
import * as z from 'zod';
import { StoredPreferences, type Preferences } from '../../../shared/features/preferences/model';
import type { ParsedInputOf } from '../../../shared/protocol/commands';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

const Entry = z.object({ id: z.string(), value: z.unknown() });

export class PreferenceStore {
  /** A listener may refuse a change by throwing. */
  readonly changes = new EventEmitter<{ asked: [changes: ParsedInputOf<'preferences.set'>] }>();
  readonly #entries: Table<z.infer<typeof Entry>>;

  constructor(
    db: Database,
    private readonly events: EventLog,
  ) {
    this.#entries = new Table(db, 'preferences', Entry, ['value']);
  }

  get(): Preferences {
    const stored = Object.fromEntries(this.#entries.select('').map(({ id, value }) => [id, value]));
    return StoredPreferences.parse(stored);
  }

  set(changes: Partial<Preferences>): Preferences {
    return this.events.commit((emit) => {
      for (const [id, value] of Object.entries<unknown>(changes)) {
        if (value !== undefined) this.#entries.replace({ id, value });
      }
      const preferences = this.get();
      emit({ type: 'preferences.saved', preferences });
      return preferences;
    });
  }
}
