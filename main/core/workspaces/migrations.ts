import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS workspaces (
    id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, branch TEXT, createdAt INTEGER NOT NULL,
    setup TEXT NOT NULL DEFAULT '', profiles TEXT NOT NULL DEFAULT '[]'
  ) STRICT;
  `,
];
