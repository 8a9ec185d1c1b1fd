import { asLists } from '../../shared/replica';
import type { Route } from '../api/dispatcher';
import type { Handlers } from '../api/handlers';
import type { Receipts } from '../api/receipts';
import { approvalHandlers } from '../approvals/handlers';
import { changeHandlers } from '../changes/handlers';
import { conversationHandlers } from '../conversations/handlers';
import { assemblePhone, type Phone } from '../devices/phone';
import { usingUpDrafts } from '../drafts/handlers';
import type { EventLog } from '../events/event-log';
import { historyHandlers } from '../history/handlers';
import { usageHandlers } from '../history/usage';
import { fenceSessions, fenceTasks } from '../integrations/fence';
import { integrationHandlers } from '../integrations/handlers';
import { Integrations } from '../integrations/integrations';
import { outsideHandlers } from '../outside/handlers';
import type { PreferenceStore } from '../preferences/preferences';
import { shortcutHandlers } from '../preferences/shortcut-handlers';
import { agentHandlers } from '../profiles/profiles';
import { ruleHandlers } from '../rules/handlers';
import { searchHandlers } from '../search/handlers';
import { sessionHandlers } from '../sessions/handlers';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import { terminalHandlers } from '../sessions/terminal-views';
import { transcriptHandlers } from '../transcripts/handlers';
import { turnHandlers } from '../turns/handlers';
import { assembleBackground } from './background-features';
import { catchUp } from './catch-up';
import { cockpitHandlers } from './cockpit-handlers';
import { assembleCore } from './core';
import { assembleDrafts } from './draft-features';
import type { Defer, Foundations } from './foundations';
import { guideHandlers } from './guide-handlers';
import { assembleHosts } from './host-features';
import { assembleTasks } from './task-features';
import { workspaceHandlers } from './workspace-handlers';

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
  const background = assembleBackground(below, foundations.status().withoutTmux);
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
