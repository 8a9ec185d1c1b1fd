import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS devices (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, approvalsOnly TEXT NOT NULL, tokenHash TEXT NOT NULL UNIQUE,
    pairedAt INTEGER NOT NULL, lastSeenAt INTEGER NOT NULL, revokedAt INTEGER
  ) STRICT;
  CREATE TABLE IF NOT EXISTS phoneSettings (id TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  `,
];
