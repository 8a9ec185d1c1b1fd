import type { Migration } from '../../foundation/store/migrate';

/** SQL that tags the sentence which version 0.1.0 kept in that column. */
const tagged = (column: string): string => `CASE
  WHEN ${column} IS NULL THEN NULL
  WHEN ${column} = 'Stopped by you' THEN '{"kind":"stopped"}'
  WHEN ${column} = 'Stopped after being idle. A message resumes it' THEN '{"kind":"idle"}'
  WHEN ${column} = 'Ended with Wheelhouse' THEN '{"kind":"app-closed"}'
  WHEN ${column} = 'Killed' THEN '{"kind":"job-killed"}'
  WHEN ${column} = 'Stopped, since you did not trust its worktree' THEN '{"kind":"untrusted"}'
  WHEN ${column} = 'Released, and left running in your tmux' THEN '{"kind":"released"}'
  WHEN ${column} GLOB 'Released, since its pane left *' THEN '{"kind":"pane-moved"}'
  WHEN stopCause IS NOT NULL THEN json_object('kind', 'run-ended', 'detail', ${column})
  WHEN ${column} = 'Exited' THEN '{"kind":"exited"}'
  WHEN ${column} = 'Exited with an error' THEN '{"kind":"failed"}'
  WHEN ${column} = 'It left its pane' THEN '{"kind":"left-pane"}'
  WHEN ${column} = 'Imported' THEN '{"kind":"imported"}'
  WHEN ${column} GLOB 'Ended by SIG*' THEN json_object('kind', 'signal', 'detail', substr(${column}, 10))
  ELSE json_object('kind', iif(process = 'lost', 'lost', 'agent-error'), 'detail', ${column}) END`;

/** SQL that gives a session at that path of a JSON column the fields that version 0.1.0 lacked. */
const withNewFields = (column: string, path: string): string => `json_insert(${column}, '${path}.limits', json('[]'),
  ${['failure', 'latest', 'model', 'context', 'estimatedCost'].map((field) => `'${path}.${field}', NULL`).join()})`;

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
  `
  UPDATE sessions SET stopCause = ${tagged('stopCause')}, exitCause = ${tagged('exitCause')},
    terminal = json_set(terminal, '$.durable', json(iif(terminal ->> 'pane' IS NULL, 'false', 'true')));
  ALTER TABLE sessions ADD COLUMN failure TEXT;
  ALTER TABLE sessions ADD COLUMN latest TEXT;
  ALTER TABLE sessions ADD COLUMN meters TEXT NOT NULL DEFAULT '{}';
  UPDATE events SET event = ${withNewFields('event', '$.session')} WHERE event ->> 'type' = 'session.saved';
  UPDATE receipts SET result = ${withNewFields('result', '$')} WHERE result ->> 'shows' IS NOT NULL;
  UPDATE receipts SET result = (
    SELECT json_group_array(${withNewFields('value', '$.session')}) FROM json_each(result)
  ) WHERE result ->> '$[0].session.shows' IS NOT NULL;
  `,
  'ALTER TABLE sessions ADD COLUMN workingIn TEXT',
  'ALTER TABLE sessions ADD COLUMN reference TEXT',
  "CREATE INDEX sessionsByConversation ON sessions (coalesce(binding ->> 'nativeId', launch ->> 'nativeId'))",
];
