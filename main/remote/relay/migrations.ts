import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS relays (
    id TEXT PRIMARY KEY, taskId TEXT NOT NULL, memberId TEXT NOT NULL, resting TEXT NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS relaysByTask ON relays (taskId);
  CREATE INDEX IF NOT EXISTS relaysByMember ON relays (memberId);
  `,
];
