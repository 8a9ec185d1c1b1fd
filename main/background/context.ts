import { CockpitError } from '../../shared/errors';
import type { AgentRegistry } from '../agents/registry';
import type { Caller } from '../api/handlers';
import type { Receipts } from '../api/receipts';
import type { ApprovalStore } from '../approvals/approval-store';
import type { Approvals } from '../approvals/approvals';
import type { Gate } from '../approvals/gate';
import type { EventLog } from '../events/event-log';
import type { PreferenceStore } from '../preferences/preferences';
import type { Rules } from '../rules/rules';
import type { Launcher } from '../sessions/launcher';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { Database } from '../store/database';
import type { Ledger } from '../store/ledger';
import type { DataFolder } from '../system/data-folder';
import type { Environment } from '../system/run';
import type { Outbox } from '../turns/outbox';
import type { Reaper } from '../turns/reaper';
import type { TurnStore } from '../turns/turn-store';
import type { Turns } from '../turns/turns';
import { canonicalFolder } from '../workspaces/folders';
import type { Workspaces } from '../workspaces/workspaces';
import type { Journal } from './journal';

/** What jobs, runs, schedules and operations are built on. */
export interface BackgroundContext {
  db: Database;
  events: EventLog;
  ledger: Ledger;
  receipts: Receipts;
  journal: Journal;
  folder: DataFolder;
  environment: Environment;
  preferences: PreferenceStore;
  workspaces: Workspaces;
  agents: AgentRegistry;
  sessions: Sessions;
  sessionStore: SessionStore;
  launcher: Launcher;
  approvals: Approvals;
  approvalStore: ApprovalStore;
  gate: Gate;
  rules: Rules;
  turns: Turns;
  turnStore: TurnStore;
  outbox: Outbox;
  reaper: Reaper;
}

/** The folder that a caller names, or else an agent's own. */
export function folderOf(
  { sessionStore }: BackgroundContext,
  caller: Caller,
  given: string | undefined,
): Promise<string> {
  const cwd = given ?? (caller.kind === 'agent' ? sessionStore.find(caller.sessionId)?.cwd : undefined);
  if (cwd === undefined) throw new CockpitError('INVALID_INPUT', 'Name a folder with --cwd.');
  return canonicalFolder(cwd);
}
