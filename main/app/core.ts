import { join } from 'node:path';
import { AgentRegistry } from '../agents/registry';
import { ApprovalStore } from '../core/approvals/approval-store';
import { Approvals } from '../core/approvals/approvals';
import { hintsFor } from '../core/approvals/hints';
import { History } from '../core/approvals/history/history';
import { TrustRequests } from '../core/approvals/trust';
import { Adoption } from '../core/conversations/adoption';
import { Discovery } from '../core/conversations/discovery';
import { PastConversations } from '../core/conversations/past';
import { Resumer } from '../core/conversations/resumer';
import { PreferenceStore } from '../core/preferences/preferences';
import { listProfiles, profilesTable, type ProfileTable } from '../core/profiles/profiles';
import { Rules } from '../core/rules/rules';
import { Search } from '../core/search/search';
import { Launcher } from '../core/sessions/launcher';
import { Retention } from '../core/sessions/retention';
import { SessionStore } from '../core/sessions/session-store';
import { Sessions } from '../core/sessions/sessions';
import { Callbacks } from '../core/turns/callbacks';
import { Courier } from '../core/turns/courier';
import { Deliveries } from '../core/turns/deliveries';
import { Outbox } from '../core/turns/outbox';
import { Reaper } from '../core/turns/reaper';
import { TurnStore } from '../core/turns/turn-store';
import { TurnTracker } from '../core/turns/turn-tracker';
import { TurnWriter } from '../core/turns/turn-writer';
import { Turns } from '../core/turns/turns';
import { Workspaces } from '../core/workspaces/workspaces';
import { forSession, WorktreeStore } from '../core/worktrees/worktree-store';
import { Worktrees } from '../core/worktrees/worktrees';
import { Receipts } from '../foundation/api/receipts';
import { EventLog } from '../foundation/events/event-log';
import { Ledger } from '../foundation/store/ledger';
import { AdoptedPanes } from '../terminals/tmux/adopted-panes';
import type { Foundations } from './foundations';

/** Workspaces, sessions, requests and turns: what every other feature is built on. */
export interface Core extends Foundations {
  profiles: ProfileTable;
  events: EventLog;
  ledger: Ledger;
  preferences: PreferenceStore;
  workspaces: Workspaces;
  agents: AgentRegistry;
  sessionStore: SessionStore;
  worktreeStore: WorktreeStore;
  worktrees: Worktrees;
  sessions: Sessions;
  retention: Retention;
  search: Search;
  receipts: Receipts;
  launcher: Launcher;
  approvalStore: ApprovalStore;
  history: History;
  rules: Rules;
  approvals: Approvals;
  trust: TrustRequests;
  discovery: Discovery;
  adoption: Adoption;
  resumer: Resumer;
  past: PastConversations;
  turnStore: TurnStore;
  tracker: TurnTracker;
  callbacks: Callbacks;
  reaper: Reaper;
  turns: Turns;
  outbox: Outbox;
  courier: Courier;
}

export function assembleCore(foundations: Foundations): Core {
  const { db, folder, environment, terminals } = foundations;
  const events = new EventLog(db);
  const ledger = new Ledger(db);
  const preferences = new PreferenceStore(db, events);
  const workspaces = new Workspaces(db, events, environment);
  const profiles = profilesTable(db);
  const agents = new AgentRegistry(environment, folder, () => listProfiles(profiles));

  const sessionStore = new SessionStore(db, events);
  const worktreeStore = new WorktreeStore(db, events);
  const worktrees = new Worktrees(worktreeStore, workspaces, folder, environment);
  workspaces.originOf = (path) => worktreeStore.originOf(path);
  worktreeStore.onChange = (row) => {
    for (const { id } of sessionStore.inWorktree(row.id)) sessionStore.update(id, { worktree: forSession(row) });
  };
  const adoptedPanes = new AdoptedPanes(environment);
  const sessions = new Sessions(sessionStore, terminals, adoptedPanes, folder);
  const retention = new Retention(sessions, sessionStore, preferences);
  const search = new Search(join(foundations.programs, 'search-worker.js'), {
    store: folder.database,
    index: foundations.status().readOnly ? null : folder.searchIndex,
  });
  const receipts = new Receipts(db);
  const launcher = new Launcher({
    store: sessionStore,
    sessions,
    events,
    workspaces,
    worktrees,
    agents,
    terminals,
    folder,
  });

  const approvalStore = new ApprovalStore(db, events, sessionStore);
  const history = new History(db, approvalStore, search);
  const rules = new Rules(db, events, preferences, sessionStore, folder, worktreeStore);
  const wasCancelled = (sessionId: string, at: number): boolean => turnStore.wasCancelled(sessionId, at);
  const approvals = new Approvals({ store: approvalStore, ledger, events, wasCancelled }, sessions, {
    hints: (detail, cwd, session) =>
      hintsFor(detail, cwd, rules.rootFor(workspaces.containing(session.cwd)?.path ?? session.cwd, session.cwd)),
    allowingRule: (detail, cwd, session) => rules.allowing(detail, cwd, session.id),
  });
  const trust = new TrustRequests(approvals, sessions, sessionStore);
  const discovery = new Discovery(agents, sessions, environment, folder);
  const adoption = new Adoption(discovery, adoptedPanes, launcher, sessions, sessionStore);
  const resumer = new Resumer(discovery, launcher, sessions, sessionStore);
  const past = new PastConversations(agents, launcher, sessionStore);

  const deliveries = new Deliveries(db);
  const turnStore = new TurnStore(db, events, ledger, deliveries, sessionStore);
  const tracker = new TurnTracker(
    turnStore,
    new TurnWriter(turnStore, sessions, sessionStore),
    sessionStore,
    approvalStore,
    sessions,
  );
  const callbacks = new Callbacks(deliveries, turnStore, events);
  const reaper = new Reaper(sessions, sessionStore, turnStore, preferences);
  const turns = new Turns({
    store: turnStore,
    events,
    agents,
    launcher,
    resumer,
    sessions,
    sessionStore,
    approvals,
    approvalStore,
  });

  const outbox = new Outbox(db, turnStore, sessionStore);
  const courier = new Courier(outbox, turns, sessionStore);

  return {
    ...foundations,
    ...{ events, ledger, receipts, preferences, workspaces, profiles, agents, worktreeStore, worktrees },
    ...{ sessionStore, sessions, launcher, retention, search, discovery, adoption, resumer, past },
    ...{ approvalStore, approvals, history, rules, trust },
    ...{ turnStore, turns, tracker, callbacks, reaper, outbox, courier },
  };
}
