import type { Migration } from '../../foundation/store/migrate';

export const MIGRATIONS: Migration[] = [
  `
  CREATE TABLE IF NOT EXISTS workspaces (
    id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, branch TEXT, createdAt INTEGER NOT NULL,
    setup TEXT NOT NULL DEFAULT '', profiles TEXT NOT NULL DEFAULT '[]'
  ) STRICT;
  `,
  // A repeat of a keyed `workspace remove` gives its stored result, which now lists what depended on the workspace.
  `
  UPDATE receipts SET result = json_insert(result, '$.schedules', json_array(), '$.integrations', json_array())
    WHERE result ->> 'setup' IS NOT NULL AND result ->> 'id' NOT IN (SELECT id FROM workspaces);
  `,
  "ALTER TABLE workspaces ADD COLUMN runCommand TEXT NOT NULL DEFAULT ''",
];
