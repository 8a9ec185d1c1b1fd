import type { Migration } from '../../foundation/store/migrate';

/** SQL that tags the sentence which version 0.1.0 kept for a stall. */
const stallFrom = (text: string): string => `json(iif(${text} IS NULL, NULL, json_object('text', ${text}, 'kind', CASE
  WHEN ${text} GLOB '* without a result.' THEN 'no-result'
  WHEN ${text} GLOB '* without a verdict.' THEN 'no-verdict'
  WHEN ${text} GLOB '* without splitting the goal.' THEN 'not-split'
  WHEN ${text} GLOB 'All of its steps *' OR ${text} GLOB 'It needs T*' THEN 'work-closed'
  WHEN ${text} GLOB '*A message *' OR ${text} GLOB '* got its message. *' THEN 'not-delivered'
  ELSE 'session-gone' END)))`;

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS tasks (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, workspaceId TEXT, cwd TEXT NOT NULL,
    kind TEXT NOT NULL, purpose TEXT NOT NULL, title TEXT NOT NULL, spec TEXT NOT NULL,
    constraints TEXT NOT NULL DEFAULT '[]', criteria TEXT NOT NULL DEFAULT '[]',
    parentId TEXT REFERENCES tasks (id) ON DELETE CASCADE, dependencies TEXT NOT NULL DEFAULT '[]',
    coordinatorId TEXT, status TEXT NOT NULL DEFAULT 'open', revision INTEGER NOT NULL DEFAULT 1,
    paused TEXT NOT NULL DEFAULT 'false', attempt TEXT, workers TEXT NOT NULL DEFAULT '[]', result TEXT, review TEXT,
    rounds INTEGER NOT NULL DEFAULT 0, questions TEXT NOT NULL DEFAULT '[]', plan TEXT, step TEXT, goal TEXT,
    held TEXT, stalled TEXT, merged TEXT, origin TEXT NOT NULL, createdAt INTEGER NOT NULL,
    updatedAt INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS tasksByWorkspace ON tasks (workspaceId);
  CREATE INDEX IF NOT EXISTS tasksByParent ON tasks (parentId);
  CREATE INDEX IF NOT EXISTS tasksByStatus ON tasks (status, purpose);
  CREATE TABLE IF NOT EXISTS taskEntries (
    id TEXT PRIMARY KEY, taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE, kind TEXT NOT NULL,
    origin TEXT NOT NULL, text TEXT NOT NULL, replyTo TEXT, at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS taskEntriesByTask ON taskEntries (taskId);
  CREATE TABLE IF NOT EXISTS awayMembers (
    id TEXT PRIMARY KEY, taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE, base TEXT,
    toMerge TEXT NOT NULL, taken INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS awayMessages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    sessionId TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS awayMessagesByTask ON awayMessages (taskId);
  CREATE TABLE IF NOT EXISTS guestTasks (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, member TEXT NOT NULL,
    copy TEXT NOT NULL, heard INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS guestTasksBySession ON guestTasks (sessionId);
  CREATE TABLE IF NOT EXISTS guestReports (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, guestId TEXT NOT NULL REFERENCES guestTasks (id) ON DELETE CASCADE,
    report TEXT NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE tasks RENAME COLUMN stalled TO stall;
  UPDATE tasks SET stall = ${stallFrom('stall')};
  UPDATE guestTasks SET copy = json_set(copy, '$.stall', ${stallFrom("copy ->> 'stalled'")});
  UPDATE events SET event = json_set(event, '$.task.stall', ${stallFrom("event ->> '$.task.stalled'")})
    WHERE event ->> 'type' = 'task.saved';
  UPDATE receipts SET result = json_set(result, '$.stall', ${stallFrom("result ->> 'stalled'")})
    WHERE result ->> 'purpose' IS NOT NULL;
  `,
  `
  ALTER TABLE awayMembers RENAME TO remoteMembers;
  ALTER TABLE awayMessages RENAME TO remoteMessages;
  ALTER TABLE guestTasks RENAME TO foreignTasks;
  ALTER TABLE foreignTasks RENAME COLUMN heard TO received;
  ALTER TABLE guestReports RENAME TO foreignReports;
  ALTER TABLE foreignReports RENAME COLUMN guestId TO foreignTaskId;
  UPDATE foreignReports
    SET report = json_object('attempt', report -> 'attempt', 'received', report -> 'heard', 'action', report -> 'deed');
  `,
  'ALTER TABLE tasks ADD COLUMN reference TEXT',
];
