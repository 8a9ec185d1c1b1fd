import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS profiles (id TEXT PRIMARY KEY, profile TEXT NOT NULL) STRICT;
  `,
  'CREATE TABLE health (id TEXT PRIMARY KEY, health TEXT NOT NULL, isFirm TEXT NOT NULL) STRICT',
];
