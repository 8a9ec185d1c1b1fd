import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS turns (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, origin TEXT NOT NULL,
    text TEXT NOT NULL, state TEXT NOT NULL, reason TEXT, nativeId TEXT, nativeKey TEXT, approvalId TEXT,
    result TEXT, callbackUrl TEXT, cancelRequestedAt INTEGER, createdAt INTEGER NOT NULL, sentAt INTEGER,
    quietSince INTEGER, endedAt INTEGER, UNIQUE (sessionId, nativeKey)
  ) STRICT;
  CREATE INDEX IF NOT EXISTS openTurns ON turns (sessionId) WHERE endedAt IS NULL;
  CREATE TABLE IF NOT EXISTS deliveries (
    id TEXT PRIMARY KEY, turnId TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE, event TEXT NOT NULL,
    body TEXT NOT NULL, state TEXT NOT NULL, attempts INTEGER NOT NULL, nextAttemptAt INTEGER, lastError TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS deliveriesByTurn ON deliveries (turnId);
  CREATE INDEX IF NOT EXISTS deliveriesDue ON deliveries (nextAttemptAt) WHERE nextAttemptAt IS NOT NULL;
  CREATE TABLE IF NOT EXISTS messages (
    id TEXT PRIMARY KEY, subjectId TEXT NOT NULL, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    kind TEXT NOT NULL, origin TEXT NOT NULL, text TEXT NOT NULL, held TEXT NOT NULL DEFAULT 'false', turnId TEXT,
    failure TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS messagesBySubject ON messages (subjectId);
  CREATE INDEX IF NOT EXISTS messagesBySession ON messages (sessionId);
  CREATE INDEX IF NOT EXISTS messagesByTurn ON messages (turnId);
  CREATE INDEX IF NOT EXISTS waitingMessages ON messages (held) WHERE turnId IS NULL AND failure IS NULL;
  `,
  `
  ALTER TABLE turns ADD COLUMN stallCause TEXT;
  UPDATE turns SET stallCause = iif(reason = 'It has run for 12 hours', 'age', 'quiet'), reason = NULL WHERE state = 'stalled';
  ALTER TABLE turns ADD COLUMN failure TEXT;
  ALTER TABLE turns ADD COLUMN images TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE turns ADD COLUMN steering TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE turns ADD COLUMN notBefore INTEGER;
  ALTER TABLE turns ADD COLUMN subjectId TEXT;
  ALTER TABLE turns ADD COLUMN kind TEXT;
  ALTER TABLE turns ADD COLUMN deferred TEXT;
  CREATE INDEX turnsBySubject ON turns (subjectId) WHERE subjectId IS NOT NULL;
  UPDATE turns SET subjectId = messages.subjectId, kind = messages.kind FROM messages WHERE messages.turnId = turns.id;
  INSERT INTO turns (id, sessionId, origin, text, state, subjectId, kind, deferred, createdAt)
    SELECT id, sessionId, iif(origin ->> 'kind' = 'integration', 'integration', 'cockpit'), text, 'queued', subjectId, kind,
      iif(held = 'true', 'held', 'unreachable'), unixepoch() * 1000
    FROM messages WHERE turnId IS NULL ORDER BY rowid;
  UPDATE turns SET state = 'failed', reason = messages.failure, deferred = NULL, endedAt = createdAt
    FROM messages WHERE messages.id = turns.id AND messages.failure IS NOT NULL;
  DROP TABLE messages;
  `,
  `
  ALTER TABLE turns ADD COLUMN sender TEXT;
  ALTER TABLE turns ADD COLUMN reference TEXT;
  ALTER TABLE turns ADD COLUMN allowedMode TEXT;
  `,
];
