import { join } from 'node:path';
import type { Status } from '../../shared/commands/cockpit';
import { asLists } from '../../shared/replica';
import { drainSpool } from '../agents/hooks/spool';
import { AgentRegistry } from '../agents/registry';
import type { Route } from '../api/dispatcher';
import type { Handlers } from '../api/handlers';
import { Receipts } from '../api/receipts';
import { toApproval } from '../approvals/approval-row';
import { ApprovalStore } from '../approvals/approval-store';
import { Approvals } from '../approvals/approvals';
import { approvalHandlers } from '../approvals/handlers';
import { hintsFor } from '../approvals/hints';
import { TrustRequests } from '../approvals/trust';
import { changeHandlers } from '../changes/handlers';
import { Adoption } from '../conversations/adoption';
import { Discovery } from '../conversations/discovery';
import { conversationHandlers } from '../conversations/handlers';
import { PastConversations } from '../conversations/past';
import { Resumer } from '../conversations/resumer';
import { assemblePhone, type Phone } from '../devices/phone';
import { EventLog } from '../events/event-log';
import { historyHandlers } from '../history/handlers';
import { History } from '../history/history';
import { usageHandlers } from '../history/usage';
import { fenceSessions, fenceTasks } from '../integrations/fence';
import { integrationHandlers } from '../integrations/handlers';
import { Integrations } from '../integrations/integrations';
import { outsideHandlers } from '../outside/handlers';
import { PreferenceStore } from '../preferences/preferences';
import { shortcutHandlers } from '../preferences/shortcut-handlers';
import { agentHandlers, listProfiles, profilesTable } from '../profiles/profiles';
import { ruleHandlers } from '../rules/handlers';
import { Rules } from '../rules/rules';
import { searchHandlers } from '../search/handlers';
import { Search } from '../search/search';
import { sessionHandlers } from '../sessions/handlers';
import { Launcher } from '../sessions/launcher';
import { Retention } from '../sessions/retention';
import { SessionStore } from '../sessions/session-store';
import { Sessions } from '../sessions/sessions';
import { terminalHandlers } from '../sessions/terminal-views';
import type { Database } from '../store/database';
import { Ledger } from '../store/ledger';
import type { DataFolder } from '../system/data-folder';
import type { Environment } from '../system/run';
import { toTask } from '../tasks/task-store';
import { BorrowedPanes } from '../terminals/borrowed-panes';
import type { TerminalHost } from '../terminals/terminal';
import { transcriptHandlers } from '../transcripts/handlers';
import { Callbacks } from '../turns/callbacks';
import { Courier } from '../turns/courier';
import { Deliveries } from '../turns/deliveries';
import { turnHandlers } from '../turns/handlers';
import { Outbox } from '../turns/outbox';
import { Reaper } from '../turns/reaper';
import { TurnStore } from '../turns/turn-store';
import { TurnTracker } from '../turns/turn-tracker';
import { TurnWriter } from '../turns/turn-writer';
import { Turns } from '../turns/turns';
import { Workspaces } from '../workspaces/workspaces';
import { forSession, toWorktree, WorktreeStore } from '../worktrees/worktree-store';
import { Worktrees } from '../worktrees/worktrees';
import { assembleBackground } from './background-features';
import { assembleHosts } from './host-features';
import { assembleTasks } from './task-features';
import { guideHandlers } from './guide-handlers';
import { workspaceHandlers } from './workspace-handlers';

export interface Foundations {
  db: Database;
  folder: DataFolder;
  /** The folder of the built programs. */
  programs: string;
  environment: Environment;
  terminals: TerminalHost;
  status(): Status;
}

/** Takes a step of the shut-down. The steps run in reverse. */
export type Defer = (cleanUp: () => unknown) => void;

export interface Features {
  events: EventLog;
  preferences: PreferenceStore;
  sessionStore: SessionStore;
  sessions: Sessions;
  integrations: Integrations;
  phone: Phone;
  callerIn: (sessionId: string) => string;
  handlers: Handlers;
  route: Route;
  receipts: Receipts;
  /** Observes everything that the store remembers as running, before any client can see it. */
  catchUp(defer: Defer): Promise<void>;
}

/** Builds each feature on those below it, and gives every command its handler. */
export function assembleFeatures(foundations: Foundations): Features {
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
  events.subscribe(
    ({ event }) => (event.type === 'session.removed' || event.type === 'task.removed') && receipts.erase(event.id),
  );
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
  const approvals = new Approvals({ store: approvalStore, ledger, events }, sessions, {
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

  const integrations = new Integrations(db, events);
  const phone = assemblePhone(db, events, () => linked.hosts.all().map(({ replica }) => asLists(replica.records)));
  const below = {
    ...{ db, events, ledger, folder, environment, preferences, workspaces, worktrees, agents, sessions, sessionStore },
    ...{ launcher, approvals, approvalStore, rules, turns, turnStore, outbox, reaper, integrations },
  };
  const tasks = assembleTasks(below);
  const linked = assembleHosts({ ...below, receipts }, tasks);
  const background = assembleBackground(below, foundations.status().withoutTmux);
  courier.onFailure = () => tasks.loop.lookAgain();
  workspaces.onChange = () => {
    for (const store of [sessionStore, worktreeStore, tasks.store])
      store.regroup((cwd) => workspaces.containing(cwd)?.id ?? null);
    integrations.revokeOutside(workspaces.list().map(({ id }) => id));
  };

  async function catchUp(defer: Defer): Promise<void> {
    const services = [trust, reaper, search, retention, tasks.loop, ...background.parts];
    for (const part of [workspaces, worktrees, rules, callbacks, approvals, sessions, tracker, courier, ...services])
      defer(() => part.close());
    await launcher.recordStrays();
    await sessions.restore();
    rules.start();
    approvals.restore();
    defer(
      await drainSpool(folder.spool, async (token, hook) =>
        sessions.find(sessionStore.byToken(token)?.id ?? '')?.acceptHook(hook),
      ),
    );
    await approvals.checkAll();
    await callbacks.start(folder.callbackSecret);
    courier.start(events);
    tracker.start(events);
    for (const part of [...services, workspaces, worktrees]) part.start(events);
    await linked.start(defer);
  }

  const handlers: Handlers = {
    status: (_input, { caller }) => ({
      ...foundations.status(),
      ...(caller.kind !== 'operator' && { url: undefined }),
    }),
    snapshot: ({ archived }) => {
      const parts = {
        seq: events.lastSeq,
        workspaces: workspaces.list(),
        approvals: [...approvalStore.recentlySettled(), ...approvalStore.unsettled()].map(toApproval),
        turns: turnStore.open().map((row) => turnStore.toTurn(row)),
        rules: rules.list(),
        tasks: tasks.store.list({ status: 'open' }).map(toTask),
        worktrees: worktreeStore.list().map(toWorktree),
        preferences: preferences.get(),
      };
      const named = [...parts.preferences.layout.panels, ...parts.approvals.map(({ sessionId }) => sessionId)];
      return { ...parts, sessions: archived ? sessionStore.list() : sessionStore.current(named) };
    },
    'events.follow': ({ after }, { peer }) => {
      const stop = events.follow(after, (logged) => peer.send({ type: 'event', ...logged }));
      peer.closed.addEventListener('abort', stop);
      return {};
    },
    'preferences.show': () => preferences.get(),
    'preferences.set': async (changes) => {
      if (changes.launchAgent) await agents.choose(changes.launchAgent);
      return preferences.set(changes);
    },
    ...workspaceHandlers(workspaces, agents, foundations.status().readOnly !== null),
    ...agentHandlers(profiles, agents, events, folder),
    ...sessionHandlers(sessions, sessionStore),
    ...terminalHandlers(sessions, sessionStore, terminals),
    ...transcriptHandlers(sessions, sessionStore),
    ...approvalHandlers(approvals, approvalStore, sessions),
    ...searchHandlers(search, sessions, sessionStore),
    ...outsideHandlers({ sessions, store: sessionStore, launcher, agents, preferences, folder, environment }),
    ...historyHandlers(history, sessionStore),
    ...usageHandlers(db, sessionStore),
    ...shortcutHandlers(preferences),
    ...guideHandlers(folder, turns),
    ...ruleHandlers({ rules, history, approvalStore, sessionStore, agents, workspaces, preferences }),
    ...conversationHandlers({ store: sessionStore, sessions, discovery, adoption, resumer, past }),
    ...turnHandlers(turns, turnStore, callbacks, sessionStore),
    ...changeHandlers(worktrees, sessionStore, turns, turnStore),
    ...phone.handlers,
    ...linked.handlers,
    ...background.handlers,
    ...integrationHandlers({ integrations, events, workspaces, agents, sessionStore }),
  };
  const fenced = {
    ...handlers,
    ...fenceSessions(handlers, integrations, sessionStore, workspaces),
    ...fenceTasks(handlers, integrations),
  };
  return {
    events,
    preferences,
    sessionStore,
    sessions,
    integrations,
    phone,
    callerIn: background.callerIn,
    handlers: fenced,
    route: linked.route,
    receipts,
    catchUp,
  };
}
