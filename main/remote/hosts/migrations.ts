import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS cockpit (id TEXT PRIMARY KEY) STRICT;
  CREATE TABLE IF NOT EXISTS hosts (id TEXT PRIMARY KEY, program TEXT) STRICT;
  `,
  `ALTER TABLE hosts ADD COLUMN wsl TEXT NOT NULL DEFAULT 'false'`,
];
