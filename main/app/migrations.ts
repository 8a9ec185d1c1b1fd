import type { Migration } from '../foundation/store/migrate';

/** The tables that belong to no feature. */
export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, subject TEXT, event TEXT NOT NULL, origin TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS eventsBySubject ON events (subject);
  CREATE TABLE IF NOT EXISTS receipts (
    id TEXT PRIMARY KEY, contentHash TEXT NOT NULL, result TEXT, createdAt INTEGER NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE receipts ADD COLUMN recordId TEXT;
  CREATE INDEX receiptsByAge ON receipts (createdAt) WHERE recordId IS NULL OR result IS NOT NULL;
  UPDATE events SET subject = coalesce(event ->> '$.rule.id', event ->> '$.worktree.id')
    WHERE subject IS NULL AND event ->> 'type' IN ('rule.saved', 'worktree.saved');
  `,
];
