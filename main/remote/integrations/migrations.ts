import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS integrations (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, workspaceId TEXT NOT NULL, tokenHash TEXT NOT NULL UNIQUE,
    permissions TEXT NOT NULL, profiles TEXT NOT NULL, cursor INTEGER NOT NULL, createdAt INTEGER NOT NULL,
    revokedAt INTEGER
  ) STRICT;
  `,
];
