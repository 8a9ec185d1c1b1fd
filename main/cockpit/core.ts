import { join } from 'node:path';
import { AgentRegistry } from '../agents/registry';
import { Receipts } from '../api/receipts';
import { ApprovalStore } from '../approvals/approval-store';
import { Approvals } from '../approvals/approvals';
import { hintsFor } from '../approvals/hints';
import { TrustRequests } from '../approvals/trust';
import { Adoption } from '../conversations/adoption';
import { Discovery } from '../conversations/discovery';
import { PastConversations } from '../conversations/past';
import { Resumer } from '../conversations/resumer';
import { EventLog } from '../events/event-log';
import { History } from '../history/history';
import { PreferenceStore } from '../preferences/preferences';
import { listProfiles, profilesTable, type ProfileTable } from '../profiles/profiles';
import { Rules } from '../rules/rules';
import { Search } from '../search/search';
import { Launcher } from '../sessions/launcher';
import { Retention } from '../sessions/retention';
import { SessionStore } from '../sessions/session-store';
import { Sessions } from '../sessions/sessions';
import { Ledger } from '../store/ledger';
import { BorrowedPanes } from '../terminals/borrowed-panes';
import { Callbacks } from '../turns/callbacks';
import { Courier } from '../turns/courier';
import { Deliveries } from '../turns/deliveries';
import { Outbox } from '../turns/outbox';
import { Reaper } from '../turns/reaper';
import { TurnStore } from '../turns/turn-store';
import { TurnTracker } from '../turns/turn-tracker';
import { TurnWriter } from '../turns/turn-writer';
import { Turns } from '../turns/turns';
import { Workspaces } from '../workspaces/workspaces';
import { forSession, WorktreeStore } from '../worktrees/worktree-store';
import { Worktrees } from '../worktrees/worktrees';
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
  const borrowed = new BorrowedPanes(environment);
  const sessions = new Sessions(sessionStore, terminals, borrowed, folder);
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
  const adoption = new Adoption(discovery, borrowed, launcher, sessions, sessionStore);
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
