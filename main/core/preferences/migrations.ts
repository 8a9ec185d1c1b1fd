import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS preferences (id TEXT PRIMARY KEY, value TEXT) STRICT;
  `,
];
