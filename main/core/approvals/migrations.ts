import type { Migration } from '../../foundation/store/migrate';
import { moveLargeBodies } from './move-large-bodies';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS approvals (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE, binding TEXT NOT NULL,
    request TEXT NOT NULL, detail TEXT NOT NULL, cwd TEXT NOT NULL, fingerprint TEXT NOT NULL, state TEXT NOT NULL,
    decision TEXT, reason TEXT, answers TEXT, outcome TEXT, createdAt INTEGER NOT NULL, decidedAt INTEGER,
    settledAt INTEGER, hints TEXT NOT NULL DEFAULT '[]', evidence TEXT, setAside TEXT NOT NULL DEFAULT 'false',
    rule TEXT, stop TEXT NOT NULL DEFAULT 'false', editedCommand TEXT, grant TEXT, device TEXT
  ) STRICT;
  CREATE INDEX IF NOT EXISTS approvalsBySession ON approvals (sessionId, state);
  CREATE INDEX IF NOT EXISTS approvalsByState ON approvals (state, createdAt);
  CREATE INDEX IF NOT EXISTS approvalsBySettling ON approvals (settledAt);
  CREATE INDEX IF NOT EXISTS approvalsByAge ON approvals (createdAt);
  CREATE TABLE IF NOT EXISTS rules (
    id TEXT PRIMARY KEY, decision TEXT NOT NULL, agents TEXT NOT NULL, roots TEXT NOT NULL, match TEXT NOT NULL,
    sessionId TEXT REFERENCES sessions (id) ON DELETE CASCADE, expiresAt INTEGER, createdAt INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS effects (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL, updatedAt INTEGER NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE approvals ADD COLUMN dispatched TEXT NOT NULL DEFAULT 'false';
  ALTER TABLE approvals ADD COLUMN turnCancelled TEXT NOT NULL DEFAULT 'false';
  UPDATE approvals SET dispatched = 'true' WHERE id IN (SELECT id FROM effects WHERE state != 'prepared');
  DROP TABLE effects;
  UPDATE approvals SET outcome = CASE
    WHEN state IN ('delivered', 'unconfirmed') THEN state
    WHEN state = 'withdrawn' THEN iif(outcome = 'The session ended', 'session-ended', 'asker-left')
    WHEN outcome = 'Answered in the terminal' THEN 'answered-in-terminal'
    ELSE iif(outcome GLOB 'Allowed*', 'allow', 'deny') || iif(outcome GLOB '*another hook*', '-by-hook', '-in-terminal')
    END WHERE outcome IS NOT NULL;
  UPDATE events SET event = json_insert(event, '$.approval.unsentReason', NULL) WHERE event ->> 'type' = 'approval.saved';
  UPDATE receipts SET result = json_insert(result, '$.unsentReason', NULL) WHERE result ->> 'takesReason' IS NOT NULL;
  ALTER TABLE rules ADD COLUMN createdAtUptime INTEGER;
  CREATE TABLE ruleLimits (id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE, ruleIds TEXT NOT NULL) STRICT;
  `,
  `
  ALTER TABLE approvals ADD COLUMN otherRules TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE approvals ADD COLUMN whyAsked TEXT;
  `,
  'ALTER TABLE approvals ADD COLUMN integration TEXT',
  "ALTER TABLE approvals ADD COLUMN parked TEXT NOT NULL DEFAULT 'false'",
  `
  ALTER TABLE approvals ADD COLUMN abridgedAs TEXT;
  CREATE TABLE approvalBodies (id TEXT PRIMARY KEY REFERENCES approvals (id) ON DELETE CASCADE, body BLOB NOT NULL) STRICT;
  `,
  moveLargeBodies,
];
