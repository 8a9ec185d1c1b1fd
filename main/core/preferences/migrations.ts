import { StoredPreferences } from '../../../shared/features/preferences/model';
import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS preferences (id TEXT PRIMARY KEY, value TEXT) STRICT;
  `,
  // A repeated key gives the stored result, which lacks the preferences that were added since.
  (db) => {
    db.function('completed', (result) => JSON.stringify(StoredPreferences.parse(JSON.parse(String(result)))));
    db.exec("UPDATE receipts SET result = completed(result) WHERE result ->> 'launchMode' IS NOT NULL");
  },
];
