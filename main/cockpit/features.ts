import type { Status } from '../../shared/commands/cockpit';
import { listAgents } from '../agents/registry';
import type { Handlers } from '../api/handlers';
import { ApprovalStore, toApproval } from '../approvals/approval-store';
import { Approvals } from '../approvals/approvals';
import { approvalHandlers } from '../approvals/handlers';
import { EventLog } from '../events/event-log';
import { PreferenceStore } from '../preferences/preferences';
import { sessionHandlers } from '../sessions/handlers';
import { SessionStore } from '../sessions/session-store';
import { Sessions } from '../sessions/sessions';
import { terminalHandlers } from '../sessions/terminal-views';
import type { Database } from '../store/database';
import { Ledger } from '../store/ledger';
import type { DataFolder } from '../system/data-folder';
import type { Environment } from '../system/run';
import type { TerminalHost } from '../terminals/terminal';
import { Workspaces } from '../workspaces/workspaces';

export interface Foundations {
  db: Database;
  folder: DataFolder;
  environment: Environment;
  terminals: TerminalHost;
  status(): Status;
}

export interface Features {
  events: EventLog;
  preferences: PreferenceStore;
  workspaces: Workspaces;
  sessionStore: SessionStore;
  sessions: Sessions;
  approvals: Approvals;
  handlers: Handlers;
}

/** Builds each feature on those below it, and gives every command its handler. */
export function assembleFeatures(foundations: Foundations): Features {
  const { db, folder, environment, terminals } = foundations;
  const events = new EventLog(db);
  const preferences = new PreferenceStore(db, events);
  const workspaces = new Workspaces(db, events, environment);
  const sessionStore = new SessionStore(db, events);
  const sessions = new Sessions({ store: sessionStore, events, workspaces, terminals, environment, folder });
  const approvalStore = new ApprovalStore(db, events, sessionStore);
  const approvals = new Approvals({ store: approvalStore, ledger: new Ledger(db), events }, sessions);

  const handlers: Handlers = {
    status: (_input, { caller }) => ({
      ...foundations.status(),
      ...(caller.kind !== 'operator' && { url: undefined }),
    }),
    snapshot: () => ({
      seq: events.lastSeq,
      workspaces: workspaces.list(),
      sessions: sessionStore.list(),
      approvals: [...approvalStore.recentlySettled(), ...approvalStore.unsettled()].map(toApproval),
      preferences: preferences.get(),
    }),
    'events.follow': ({ after }, { peer }) => {
      const stop = events.follow(after, (logged) => peer.send({ type: 'event', ...logged }));
      peer.closed.addEventListener('abort', stop);
      return {};
    },
    'agent.list': () => listAgents(environment, folder),
    'preferences.show': () => preferences.get(),
    'preferences.set': (changes) => preferences.set(changes),
    'workspace.add': ({ dir }) => workspaces.add(dir),
    'workspace.list': () => workspaces.list(),
    'workspace.remove': ({ workspace }) => workspaces.remove(workspace),
    ...sessionHandlers(sessions, sessionStore),
    ...terminalHandlers(sessions, sessionStore, terminals),
    ...approvalHandlers(approvals, approvalStore, sessions, sessionStore),
  };
  return { events, preferences, workspaces, sessionStore, sessions, approvals, handlers };
}
