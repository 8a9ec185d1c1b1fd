import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS worktrees (
    id TEXT PRIMARY KEY, workspaceId TEXT, path TEXT NOT NULL UNIQUE, cwd TEXT NOT NULL, branch TEXT NOT NULL,
    source TEXT NOT NULL, commonFolder TEXT NOT NULL, baseBranch TEXT, baseCommit TEXT NOT NULL,
    startCommit TEXT NOT NULL, state TEXT NOT NULL, problem TEXT, pullRequest TEXT, taskId TEXT,
    createdAt INTEGER NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE worktrees ADD COLUMN baseRemote TEXT;
  ALTER TABLE worktrees ADD COLUMN owns TEXT NOT NULL DEFAULT 'folder-and-branch';
  ALTER TABLE worktrees ADD COLUMN status TEXT;
  ALTER TABLE worktrees ADD COLUMN mergedHead TEXT;
  `,
  `
  ALTER TABLE worktrees ADD COLUMN mergedAs TEXT;
  ALTER TABLE worktrees ADD COLUMN port INTEGER;
  UPDATE worktrees SET port = 21000 + rowid % 1000 * 10 WHERE state != 'removed';
  `,
];
