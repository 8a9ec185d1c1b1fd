import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    workspaceId TEXT REFERENCES workspaces (id) DEFERRABLE INITIALLY DEFERRED, agent TEXT NOT NULL,
    cwd TEXT NOT NULL, title TEXT NOT NULL, titleSource TEXT NOT NULL, launch TEXT NOT NULL,
    tokenHash TEXT NOT NULL UNIQUE, terminal TEXT, binding TEXT, identity TEXT, recordsCursor TEXT,
    ownProcesses TEXT, process TEXT NOT NULL, agentActivity TEXT NOT NULL DEFAULT 'unknown', dialog TEXT,
    request TEXT, waitingSince INTEGER, mode TEXT, stopCause TEXT, exitCode INTEGER, exitCause TEXT,
    unread TEXT NOT NULL DEFAULT 'false', createdAt INTEGER NOT NULL, startedAt INTEGER NOT NULL,
    lastActivityAt INTEGER NOT NULL, archivedAt INTEGER, worktree TEXT, role TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS sessionsByWorkspace ON sessions (workspaceId);
  CREATE INDEX IF NOT EXISTS sessionsByProcess ON sessions (process);
  CREATE INDEX IF NOT EXISTS sessionsByFolder ON sessions (cwd, workspaceId);
  CREATE INDEX IF NOT EXISTS currentSessions ON sessions (lastActivityAt) WHERE archivedAt IS NULL;
  CREATE INDEX IF NOT EXISTS archivedSessions ON sessions (lastActivityAt) WHERE archivedAt IS NOT NULL;
  CREATE INDEX IF NOT EXISTS sessionsByWorktree ON sessions (worktree ->> 'id') WHERE worktree IS NOT NULL;
  CREATE TABLE IF NOT EXISTS lastScreens (
    id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE, text TEXT NOT NULL,
    savedAt INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX IF NOT EXISTS lastScreensByAge ON lastScreens (savedAt);
  CREATE TABLE IF NOT EXISTS bindings (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, nativeId TEXT NOT NULL,
    source TEXT NOT NULL, pid INTEGER NOT NULL, since INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS bindingsBySession ON bindings (sessionId);
  `,
];
