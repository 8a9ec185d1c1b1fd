import type { AgentRegistry } from '../../../agents/registry';
import type { Clock } from '../../../foundation/clock/clock';
import type { EventLog } from '../../../foundation/events/event-log';
import type { PreferenceStore } from '../../preferences/preferences';
import type { SessionStore } from '../../sessions/session-store';
import type { Sessions } from '../../sessions/sessions';
import type { Workspaces } from '../../workspaces/workspaces';
import type { ApprovalStore } from '../approval-store';
import type { Approvals } from '../approvals';
import type { History } from '../history/history';
import type { Rules } from './rules';

/** What the commands about rules work with. */
export interface RuleContext {
  clock: Clock;
  events: EventLog;
  rules: Rules;
  history: History;
  approvals: Approvals;
  approvalStore: ApprovalStore;
  sessions: Sessions;
  sessionStore: SessionStore;
  agents: AgentRegistry;
  workspaces: Workspaces;
  preferences: PreferenceStore;
}
