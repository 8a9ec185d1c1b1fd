import { CockpitError } from '../../../shared/contract/errors';
import type { AgentRegistry } from '../../agents/registry';
import type { ApprovalStore } from '../../core/approvals/approval-store';
import type { Approvals } from '../../core/approvals/approvals';
import type { Gate } from '../../core/approvals/gate';
import type { PreferenceStore } from '../../core/preferences/preferences';
import type { Rules } from '../../core/rules/rules';
import type { Launcher } from '../../core/sessions/launcher';
import type { SessionStore } from '../../core/sessions/session-store';
import type { Sessions } from '../../core/sessions/sessions';
import type { Outbox } from '../../core/turns/outbox';
import type { Reaper } from '../../core/turns/reaper';
import type { TurnStore } from '../../core/turns/turn-store';
import type { Turns } from '../../core/turns/turns';
import { canonicalFolder } from '../../core/workspaces/folders';
import type { Workspaces } from '../../core/workspaces/workspaces';
import type { Caller } from '../../foundation/api/handlers';
import type { Receipts } from '../../foundation/api/receipts';
import type { EventLog } from '../../foundation/events/event-log';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { Database } from '../../foundation/store/database';
import type { Ledger } from '../../foundation/store/ledger';
import type { Environment } from '../../platform/run';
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
