import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE checkpoints (id TEXT PRIMARY KEY, tree TEXT NOT NULL, skipped TEXT NOT NULL, asOf REAL NOT NULL) STRICT;
  CREATE TABLE spans (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, root TEXT NOT NULL,
    repository TEXT NOT NULL, kind TEXT NOT NULL, paths TEXT, state TEXT NOT NULL, at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX spansBySession ON spans (sessionId);
  CREATE INDEX openSpans ON spans (root) WHERE state = 'open';
  CREATE TABLE steps (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, root TEXT NOT NULL,
    repository TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL, turnId TEXT, requests TEXT NOT NULL,
    doubt TEXT, skipped TEXT NOT NULL, at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX stepsBySession ON steps (sessionId);
  CREATE INDEX stepsByRoot ON steps (root);
  CREATE TABLE reversals (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, root TEXT NOT NULL,
    repository TEXT NOT NULL, action TEXT NOT NULL, subject TEXT NOT NULL, files TEXT NOT NULL, tree TEXT NOT NULL,
    pieces TEXT NOT NULL, told TEXT NOT NULL, restores TEXT, at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX reversalsBySession ON reversals (sessionId);
  `,
  `ALTER TABLE checkpoints ADD COLUMN restricted TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE steps ADD COLUMN restricted TEXT NOT NULL DEFAULT '[]'`,
  `ALTER TABLE reversals ADD COLUMN state TEXT NOT NULL DEFAULT 'done'`,
];
