/** Append only: a released migration never changes. */
export const MIGRATIONS = [
  `
  CREATE TABLE events (seq INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, subject TEXT, event TEXT NOT NULL) STRICT;
  CREATE INDEX eventsBySubject ON events (subject);

  CREATE TABLE effects (id TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL, updatedAt INTEGER NOT NULL) STRICT;

  CREATE TABLE receipts (id TEXT PRIMARY KEY, contentHash TEXT NOT NULL, result TEXT, createdAt INTEGER NOT NULL) STRICT;

  CREATE TABLE preferences (id TEXT PRIMARY KEY, value TEXT) STRICT;

  CREATE TABLE workspaces (id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, branch TEXT, createdAt INTEGER NOT NULL) STRICT;

  CREATE TABLE sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    workspaceId TEXT REFERENCES workspaces (id) DEFERRABLE INITIALLY DEFERRED,
    agent TEXT NOT NULL,
    cwd TEXT NOT NULL,
    title TEXT NOT NULL,
    titleSource TEXT NOT NULL,
    launch TEXT NOT NULL,
    tokenHash TEXT NOT NULL UNIQUE,
    terminal TEXT,
    binding TEXT,
    identity TEXT,
    recordsCursor TEXT,
    ownProcesses TEXT,
    process TEXT NOT NULL,
    agentActivity TEXT NOT NULL DEFAULT 'unknown',
    dialog TEXT,
    request TEXT,
    waitingSince INTEGER,
    mode TEXT,
    stopCause TEXT,
    exitCode INTEGER,
    exitCause TEXT,
    unread TEXT NOT NULL DEFAULT 'false',
    createdAt INTEGER NOT NULL,
    startedAt INTEGER NOT NULL,
    lastActivityAt INTEGER NOT NULL,
    archivedAt INTEGER
  ) STRICT;
  CREATE INDEX sessionsByWorkspace ON sessions (workspaceId);
  CREATE INDEX sessionsByProcess ON sessions (process);

  CREATE TABLE lastScreens (id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE, text TEXT NOT NULL) STRICT;

  CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    binding TEXT NOT NULL,
    request TEXT NOT NULL,
    detail TEXT NOT NULL,
    cwd TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    state TEXT NOT NULL,
    decision TEXT,
    reason TEXT,
    answers TEXT,
    outcome TEXT,
    createdAt INTEGER NOT NULL,
    decidedAt INTEGER,
    settledAt INTEGER
  ) STRICT;
  CREATE INDEX approvalsBySession ON approvals (sessionId, state);
  CREATE INDEX approvalsByState ON approvals (state, createdAt);
  CREATE INDEX approvalsBySettling ON approvals (settledAt);

  CREATE TABLE bindings (
    id TEXT PRIMARY KEY,
    sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    nativeId TEXT NOT NULL,
    source TEXT NOT NULL,
    pid INTEGER NOT NULL,
    since INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX bindingsBySession ON bindings (sessionId);

  CREATE TABLE profiles (id TEXT PRIMARY KEY, profile TEXT NOT NULL) STRICT;

  CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    origin TEXT NOT NULL,
    text TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    nativeId TEXT,
    nativeKey TEXT,
    approvalId TEXT,
    result TEXT,
    callbackUrl TEXT,
    cancelRequestedAt INTEGER,
    createdAt INTEGER NOT NULL,
    sentAt INTEGER,
    quietSince INTEGER,
    endedAt INTEGER,
    UNIQUE (sessionId, nativeKey)
  ) STRICT;
  CREATE INDEX openTurns ON turns (sessionId) WHERE endedAt IS NULL;

  CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    turnId TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    event TEXT NOT NULL,
    body TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    nextAttemptAt INTEGER,
    lastError TEXT
  ) STRICT;
  CREATE INDEX deliveriesByTurn ON deliveries (turnId);
  CREATE INDEX deliveriesDue ON deliveries (nextAttemptAt) WHERE nextAttemptAt IS NOT NULL;
  `,
  `
  ALTER TABLE approvals ADD COLUMN hints TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE approvals ADD COLUMN evidence TEXT;
  ALTER TABLE approvals ADD COLUMN setAside TEXT NOT NULL DEFAULT 'false';
  ALTER TABLE approvals ADD COLUMN rule TEXT;
  ALTER TABLE approvals ADD COLUMN stop TEXT NOT NULL DEFAULT 'false';
  ALTER TABLE approvals ADD COLUMN editedCommand TEXT;
  ALTER TABLE approvals ADD COLUMN grant TEXT;
  UPDATE approvals SET request = json_set(request, '$.takes', json('["reason"]')) WHERE request ->> 'channel' = 'hook';
  CREATE INDEX approvalsByAge ON approvals (createdAt);

  CREATE TABLE rules (
    id TEXT PRIMARY KEY,
    decision TEXT NOT NULL,
    agents TEXT NOT NULL,
    roots TEXT NOT NULL,
    match TEXT NOT NULL,
    sessionId TEXT REFERENCES sessions (id) ON DELETE CASCADE,
    expiresAt INTEGER,
    createdAt INTEGER NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE lastScreens ADD COLUMN savedAt INTEGER NOT NULL DEFAULT 0;
  UPDATE lastScreens SET savedAt = (SELECT lastActivityAt FROM sessions WHERE sessions.id = lastScreens.id);
  CREATE INDEX lastScreensByAge ON lastScreens (savedAt);
  CREATE INDEX sessionsByFolder ON sessions (cwd, workspaceId);
  CREATE INDEX currentSessions ON sessions (lastActivityAt) WHERE archivedAt IS NULL;
  CREATE INDEX archivedSessions ON sessions (lastActivityAt) WHERE archivedAt IS NOT NULL;
  `,
  `
  ALTER TABLE events ADD COLUMN origin TEXT;
  ALTER TABLE workspaces ADD COLUMN setup TEXT NOT NULL DEFAULT '';
  ALTER TABLE workspaces ADD COLUMN profiles TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE sessions ADD COLUMN worktree TEXT;
  ALTER TABLE sessions ADD COLUMN role TEXT;
  CREATE INDEX sessionsByWorktree ON sessions (worktree ->> 'id') WHERE worktree IS NOT NULL;

  CREATE TABLE worktrees (
    id TEXT PRIMARY KEY,
    workspaceId TEXT,
    path TEXT NOT NULL UNIQUE,
    cwd TEXT NOT NULL,
    branch TEXT NOT NULL,
    source TEXT NOT NULL,
    commonFolder TEXT NOT NULL,
    baseBranch TEXT,
    baseCommit TEXT NOT NULL,
    startCommit TEXT NOT NULL,
    state TEXT NOT NULL,
    problem TEXT,
    pullRequest TEXT,
    taskId TEXT,
    createdAt INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE tasks (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    workspaceId TEXT,
    cwd TEXT NOT NULL,
    kind TEXT NOT NULL,
    purpose TEXT NOT NULL,
    title TEXT NOT NULL,
    spec TEXT NOT NULL,
    constraints TEXT NOT NULL DEFAULT '[]',
    criteria TEXT NOT NULL DEFAULT '[]',
    parentId TEXT REFERENCES tasks (id) ON DELETE CASCADE,
    dependencies TEXT NOT NULL DEFAULT '[]',
    coordinatorId TEXT,
    status TEXT NOT NULL DEFAULT 'open',
    revision INTEGER NOT NULL DEFAULT 1,
    paused TEXT NOT NULL DEFAULT 'false',
    attempt TEXT,
    workers TEXT NOT NULL DEFAULT '[]',
    result TEXT,
    review TEXT,
    rounds INTEGER NOT NULL DEFAULT 0,
    questions TEXT NOT NULL DEFAULT '[]',
    plan TEXT,
    step TEXT,
    goal TEXT,
    held TEXT,
    stalled TEXT,
    merged TEXT,
    origin TEXT NOT NULL,
    createdAt INTEGER NOT NULL,
    updatedAt INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX tasksByWorkspace ON tasks (workspaceId);
  CREATE INDEX tasksByParent ON tasks (parentId);
  CREATE INDEX tasksByStatus ON tasks (status, purpose);

  CREATE TABLE taskEntries (
    id TEXT PRIMARY KEY,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    origin TEXT NOT NULL,
    text TEXT NOT NULL,
    replyTo TEXT,
    at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX taskEntriesByTask ON taskEntries (taskId);

  CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    subjectId TEXT NOT NULL,
    sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    origin TEXT NOT NULL,
    text TEXT NOT NULL,
    held TEXT NOT NULL DEFAULT 'false',
    turnId TEXT,
    failure TEXT
  ) STRICT;
  CREATE INDEX messagesBySubject ON messages (subjectId);
  CREATE INDEX messagesBySession ON messages (sessionId);
  CREATE INDEX messagesByTurn ON messages (turnId);

  CREATE TABLE integrations (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    workspaceId TEXT NOT NULL,
    tokenHash TEXT NOT NULL UNIQUE,
    permissions TEXT NOT NULL,
    profiles TEXT NOT NULL,
    cursor INTEGER NOT NULL,
    createdAt INTEGER NOT NULL,
    revokedAt INTEGER
  ) STRICT;
  `,
  `
  CREATE TABLE happenings (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    subjectId TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    action TEXT,
    actionHash TEXT,
    at INTEGER NOT NULL,
    UNIQUE (subjectId, action)
  ) STRICT;

  CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    requestKey TEXT NOT NULL UNIQUE,
    requestHash TEXT NOT NULL,
    askedBy TEXT,
    command TEXT NOT NULL,
    cwd TEXT NOT NULL,
    status TEXT NOT NULL,
    exitCode INTEGER,
    reason TEXT,
    sessionId TEXT,
    waitEndsAt INTEGER NOT NULL,
    createdAt INTEGER NOT NULL,
    endedAt INTEGER
  ) STRICT;
  CREATE INDEX jobsBySession ON jobs (sessionId) WHERE sessionId IS NOT NULL;

  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    requestKey TEXT NOT NULL UNIQUE,
    requestHash TEXT NOT NULL,
    askedBy TEXT,
    agent TEXT NOT NULL,
    cwd TEXT NOT NULL,
    mode TEXT,
    prompt TEXT NOT NULL,
    worktree TEXT NOT NULL,
    minutes REAL,
    ruleIds TEXT,
    scheduleId TEXT,
    state TEXT NOT NULL,
    reason TEXT,
    sessionId TEXT UNIQUE,
    turnId TEXT,
    takenOver TEXT NOT NULL DEFAULT 'false',
    spentMs INTEGER NOT NULL DEFAULT 0,
    runningSince INTEGER,
    result TEXT,
    createdAt INTEGER NOT NULL,
    endedAt INTEGER
  ) STRICT;
  CREATE INDEX openRuns ON runs (createdAt) WHERE endedAt IS NULL;

  CREATE TABLE schedules (
    id TEXT PRIMARY KEY,
    requestKey TEXT NOT NULL UNIQUE,
    requestHash TEXT NOT NULL,
    askedBy TEXT,
    name TEXT NOT NULL UNIQUE,
    agent TEXT NOT NULL,
    cwd TEXT NOT NULL,
    mode TEXT,
    prompt TEXT NOT NULL,
    worktree TEXT NOT NULL,
    minutes REAL,
    ruleIds TEXT,
    cron TEXT,
    everySeconds INTEGER,
    zone TEXT NOT NULL,
    whenMissed TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    nextAt INTEGER,
    createdAt INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE occurrences (
    id TEXT PRIMARY KEY,
    scheduleId TEXT NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    dueAt INTEGER NOT NULL,
    missed INTEGER NOT NULL,
    merged INTEGER NOT NULL DEFAULT 0,
    runId TEXT
  ) STRICT;
  CREATE INDEX occurrencesBySchedule ON occurrences (scheduleId);

  CREATE TABLE operations (
    id TEXT PRIMARY KEY,
    requestKey TEXT NOT NULL UNIQUE,
    requestHash TEXT NOT NULL,
    askedBy TEXT,
    adapter TEXT NOT NULL,
    adapterDigest TEXT NOT NULL,
    targetDigest TEXT NOT NULL,
    account TEXT NOT NULL,
    input TEXT NOT NULL,
    effect TEXT NOT NULL,
    cancelled TEXT NOT NULL DEFAULT 'false',
    reason TEXT,
    receipt TEXT,
    calls INTEGER NOT NULL DEFAULT 0,
    dispatchedAt INTEGER,
    revision INTEGER NOT NULL DEFAULT 1,
    createdAt INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX operationsByAsker ON operations (askedBy);
  `,
  `
  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    approvalsOnly TEXT NOT NULL,
    tokenHash TEXT NOT NULL UNIQUE,
    pairedAt INTEGER NOT NULL,
    lastSeenAt INTEGER NOT NULL,
    revokedAt INTEGER
  ) STRICT;

  CREATE TABLE phoneSettings (id TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  ALTER TABLE approvals ADD COLUMN device TEXT;
  `,
  `
  CREATE TABLE cockpit (id TEXT PRIMARY KEY) STRICT;
  CREATE TABLE hosts (id TEXT PRIMARY KEY, program TEXT) STRICT;

  CREATE TABLE relays (id TEXT PRIMARY KEY, taskId TEXT NOT NULL, memberId TEXT NOT NULL, resting TEXT NOT NULL) STRICT;
  CREATE INDEX relaysByTask ON relays (taskId);
  CREATE INDEX relaysByMember ON relays (memberId);

  CREATE TABLE awayMembers (
    id TEXT PRIMARY KEY,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    base TEXT,
    toMerge TEXT NOT NULL,
    taken INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE awayMessages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    taskId TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    sessionId TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX awayMessagesByTask ON awayMessages (taskId);

  CREATE TABLE guestTasks (
    id TEXT PRIMARY KEY,
    sessionId TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    member TEXT NOT NULL,
    copy TEXT NOT NULL,
    heard INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX guestTasksBySession ON guestTasks (sessionId);
  CREATE TABLE guestReports (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    guestId TEXT NOT NULL REFERENCES guestTasks (id) ON DELETE CASCADE,
    report TEXT NOT NULL
  ) STRICT;

  CREATE INDEX waitingMessages ON messages (held) WHERE turnId IS NULL AND failure IS NULL;
  `,
  `
  CREATE TABLE drafts (
    id TEXT PRIMARY KEY,
    author TEXT NOT NULL,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    revision TEXT NOT NULL,
    value TEXT NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE rules ADD COLUMN createdAtUptime INTEGER;
  ALTER TABLE runs ADD COLUMN runningSinceUptime INTEGER;
  CREATE TRIGGER occurrenceGoesWithRun AFTER DELETE ON runs BEGIN DELETE FROM occurrences WHERE runId = old.id; END;
  CREATE INDEX receiptsByAge ON receipts (createdAt);
  UPDATE events SET subject = coalesce(event ->> '$.rule.id', event ->> '$.worktree.id')
    WHERE subject IS NULL AND event ->> 'type' IN ('rule.saved', 'worktree.saved');
  `,
];
