import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE drafts (
    id TEXT PRIMARY KEY, author TEXT NOT NULL, owner TEXT NOT NULL, name TEXT NOT NULL, revision TEXT NOT NULL,
    value TEXT NOT NULL
  ) STRICT;
  `,
];
