import { oneLine } from '../../../shared/lib/text';
import { dropColumns, type Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS happenings (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, subjectId TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
    action TEXT, actionHash TEXT, at INTEGER NOT NULL, UNIQUE (subjectId, action)
  ) STRICT;
  CREATE TABLE IF NOT EXISTS jobs (
    id TEXT PRIMARY KEY, requestKey TEXT NOT NULL UNIQUE, requestHash TEXT NOT NULL, askedBy TEXT,
    command TEXT NOT NULL, cwd TEXT NOT NULL, status TEXT NOT NULL, exitCode INTEGER, reason TEXT, sessionId TEXT,
    waitEndsAt INTEGER NOT NULL, createdAt INTEGER NOT NULL, endedAt INTEGER
  ) STRICT;
  CREATE INDEX IF NOT EXISTS jobsBySession ON jobs (sessionId) WHERE sessionId IS NOT NULL;
  CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, requestKey TEXT NOT NULL UNIQUE, requestHash TEXT NOT NULL, askedBy TEXT,
    agent TEXT NOT NULL, cwd TEXT NOT NULL, mode TEXT, prompt TEXT NOT NULL, worktree TEXT NOT NULL, minutes REAL,
    ruleIds TEXT, scheduleId TEXT, state TEXT NOT NULL, reason TEXT, sessionId TEXT UNIQUE, turnId TEXT,
    takenOver TEXT NOT NULL DEFAULT 'false', spentMs INTEGER NOT NULL DEFAULT 0, runningSince INTEGER, result TEXT,
    createdAt INTEGER NOT NULL, endedAt INTEGER
  ) STRICT;
  CREATE INDEX IF NOT EXISTS openRuns ON runs (createdAt) WHERE endedAt IS NULL;
  CREATE TABLE IF NOT EXISTS schedules (
    id TEXT PRIMARY KEY, requestKey TEXT NOT NULL UNIQUE, requestHash TEXT NOT NULL, askedBy TEXT,
    name TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, cwd TEXT NOT NULL, mode TEXT, prompt TEXT NOT NULL,
    worktree TEXT NOT NULL, minutes REAL, ruleIds TEXT, cron TEXT, everySeconds INTEGER, zone TEXT NOT NULL,
    whenMissed TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 1, nextAt INTEGER, createdAt INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS occurrences (
    id TEXT PRIMARY KEY, scheduleId TEXT NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
    revision INTEGER NOT NULL, dueAt INTEGER NOT NULL, missed INTEGER NOT NULL, merged INTEGER NOT NULL DEFAULT 0,
    runId TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS occurrencesBySchedule ON occurrences (scheduleId);
  CREATE TABLE IF NOT EXISTS operations (
    id TEXT PRIMARY KEY, requestKey TEXT NOT NULL UNIQUE, requestHash TEXT NOT NULL, askedBy TEXT,
    adapter TEXT NOT NULL, adapterDigest TEXT NOT NULL, targetDigest TEXT NOT NULL, account TEXT NOT NULL,
    input TEXT NOT NULL, effect TEXT NOT NULL, cancelled TEXT NOT NULL DEFAULT 'false', reason TEXT, receipt TEXT,
    calls INTEGER NOT NULL DEFAULT 0, dispatchedAt INTEGER, revision INTEGER NOT NULL DEFAULT 1,
    createdAt INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS operationsByAsker ON operations (askedBy);
  `,
  (db) => {
    for (const table of ['jobs', 'runs', 'schedules', 'operations']) {
      db.exec(`REPLACE INTO receipts (id, contentHash, recordId, createdAt)
        SELECT requestKey, requestHash, id, createdAt FROM ${table} WHERE requestHash != ''`);
      dropColumns(db, table, ['requestKey', 'requestHash']);
    }
  },
  `
  REPLACE INTO receipts (id, contentHash, recordId, createdAt)
    SELECT owner.value || ':' || coalesce(occurrences.id, subjectId) || ' ' || action, actionHash, subjectId, at
    FROM happenings LEFT JOIN occurrences ON runId = subjectId LEFT JOIN operations ON operations.id = subjectId,
      json_each(json_array('operator', askedBy)) AS owner
    WHERE action IS NOT NULL AND owner.value IS NOT NULL;
  CREATE TABLE journal (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, subjectId TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
    at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX journalBySubject ON journal (subjectId);
  INSERT INTO journal SELECT seq, subjectId, kind, text, at FROM happenings;
  DROP TABLE happenings;
  INSERT INTO ruleLimits SELECT sessionId, ruleIds FROM runs
    WHERE ruleIds IS NOT NULL AND sessionId IN (SELECT id FROM sessions);
  ALTER TABLE runs ADD COLUMN runningSinceUptime INTEGER;
  CREATE TRIGGER occurrenceGoesWithRun AFTER DELETE ON runs BEGIN DELETE FROM occurrences WHERE runId = old.id; END;
  ALTER TABLE runs ADD COLUMN erased TEXT NOT NULL DEFAULT 'false';
  ALTER TABLE operations ADD COLUMN awaitsReply TEXT NOT NULL DEFAULT 'false';
  UPDATE operations SET awaitsReply = 'true', reason = NULL WHERE reason = 'It was dispatched, and no reply has come';
  DROP INDEX jobsBySession;
  CREATE INDEX runningJobs ON jobs (sessionId) WHERE endedAt IS NULL;
  `,
  // An ended job no longer named its pane, which is still there if it is on the stage.
  (db) => {
    db.function('titleOf', (command: string) => oneLine(command, 80));
    db.exec(`UPDATE jobs SET sessionId = (
      SELECT id FROM sessions WHERE agent = '(job)' AND title = titleOf(command)
        AND createdAt BETWEEN jobs.createdAt AND jobs.endedAt ORDER BY number
    ) WHERE sessionId IS NULL`);
  },
  `
  ALTER TABLE runs ADD COLUMN tools TEXT;
  ALTER TABLE runs ADD COLUMN maxTurns INTEGER;
  ALTER TABLE schedules ADD COLUMN tools TEXT;
  ALTER TABLE schedules ADD COLUMN maxTurns INTEGER;
  `,
  `
  ALTER TABLE journal ADD COLUMN key TEXT;
  ALTER TABLE runs ADD COLUMN stopping TEXT;
  `,
];
