import { asLists } from '../../shared/protocol/replica';
import { approvalHandlers } from '../core/approvals/handlers';
import { historyHandlers } from '../core/approvals/history/handlers';
import { conversationHandlers } from '../core/conversations/handlers';
import { assembleDrafts } from '../core/drafts/feature';
import { usingUpDrafts } from '../core/drafts/handlers';
import type { PreferenceStore } from '../core/preferences/preferences';
import { shortcutHandlers } from '../core/preferences/shortcut-handlers';
import { agentHandlers } from '../core/profiles/profiles';
import { ruleHandlers } from '../core/rules/handlers';
import { searchHandlers } from '../core/search/handlers';
import { sessionHandlers } from '../core/sessions/handlers';
import type { SessionStore } from '../core/sessions/session-store';
import type { Sessions } from '../core/sessions/sessions';
import { terminalHandlers } from '../core/sessions/terminal-views';
import { turnHandlers } from '../core/turns/handlers';
import { workspaceHandlers } from '../core/workspaces/handlers';
import { assembleBackground } from '../features/background/feature';
import { changeHandlers } from '../features/changes/handlers';
import { guideHandlers } from '../features/guide/feature';
import { outsideHandlers } from '../features/outside/handlers';
import { assembleTasks } from '../features/tasks/feature';
import { transcriptHandlers } from '../features/transcripts/handlers';
import { usageHandlers } from '../features/usage/usage';
import type { Route } from '../foundation/api/dispatcher';
import type { Handlers } from '../foundation/api/handlers';
import type { Receipts } from '../foundation/api/receipts';
import type { EventLog } from '../foundation/events/event-log';
import { assemblePhone, type Phone } from '../remote/devices/phone';
import { assembleHosts } from '../remote/hosts/feature';
import { fenceSessions, fenceTasks } from '../remote/integrations/fence';
import { integrationHandlers } from '../remote/integrations/handlers';
import { Integrations } from '../remote/integrations/integrations';
import { catchUp } from './catch-up';
import { cockpitHandlers } from './cockpit-handlers';
import { assembleCore } from './core';
import type { Defer, Foundations } from './foundations';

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
  const core = assembleCore(foundations);
  const { db, folder, terminals, events, receipts, preferences, workspaces, profiles, agents } = core;
  const { worktreeStore, worktrees, sessionStore, sessions, search, approvalStore, approvals } = core;
  const { history, turnStore, turns, callbacks, courier } = core;
  const integrations = new Integrations(db, events);
  const phone = assemblePhone(db, events, () => linked.hosts.all().map(({ replica }) => asLists(replica.records)));
  const below = { ...core, integrations };
  const tasks = assembleTasks(below);
  const linked = assembleHosts(below, tasks);
  const background = assembleBackground(below, foundations.terminals.durability);
  const drafting = assembleDrafts({
    ...core,
    tasks: tasks.store,
    schedules: background.schedules,
    hosts: linked.hosts,
    devices: phone.devices,
  });
  courier.onFailure = () => tasks.loop.lookAgain();
  workspaces.onChange = () => {
    for (const store of [sessionStore, worktreeStore, tasks.store])
      store.regroup((cwd) => workspaces.containing(cwd)?.id ?? null);
    integrations.revokeOutside(workspaces.list().map(({ id }) => id));
  };

  const handlers: Handlers = {
    ...cockpitHandlers(core, tasks.store),
    ...workspaceHandlers({ ...below, schedules: background.schedules }, core.status().readOnly !== null),
    ...agentHandlers(profiles, agents, events, folder, receipts),
    ...sessionHandlers(sessions, sessionStore),
    ...terminalHandlers(sessions, sessionStore, terminals),
    ...transcriptHandlers(sessions, sessionStore),
    ...approvalHandlers(approvals, approvalStore, sessions),
    ...searchHandlers(search, sessions, sessionStore),
    ...outsideHandlers({ ...core, store: sessionStore }),
    ...historyHandlers(history, sessionStore),
    ...usageHandlers(db, sessionStore),
    ...shortcutHandlers(preferences),
    ...guideHandlers(folder, turns),
    ...ruleHandlers(core),
    ...conversationHandlers({ ...core, store: sessionStore }),
    ...turnHandlers(turns, turnStore, callbacks, sessionStore),
    ...changeHandlers(worktrees, sessionStore, turns, turnStore),
    ...drafting.handlers,
    ...phone.handlers,
    ...linked.handlers,
    ...background.handlers,
    ...integrationHandlers(below),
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
    route: usingUpDrafts(drafting.drafts, linked.route),
    receipts,
    async catchUp(defer) {
      await catchUp(core, [tasks.loop, ...background.parts], defer);
      await linked.start(defer);
      drafting.start(defer);
    },
  };
}
