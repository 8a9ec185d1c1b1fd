import { hostOf } from '../../../shared/contract/ids';
import type { draftCommands } from '../../../shared/features/drafts/commands';
import type { CockpitEvent } from '../../../shared/protocol/events';
import type { Core } from '../../app/core';
import type { Defer } from '../../app/foundations';
import type { Schedules } from '../../features/background/schedules/schedules';
import type { TaskStore } from '../../features/tasks/task-store';
import type { HandlersFor } from '../../foundation/api/handlers';
import type { Devices } from '../../remote/devices/devices';
import type { Hosts } from '../../remote/hosts/hosts';
import type { Link } from '../../remote/hosts/link';
import { Drafts } from './drafts';
import { draftHandlers } from './handlers';

interface Owners extends Pick<Core, 'db' | 'events' | 'sessionStore' | 'approvalStore' | 'workspaces'> {
  tasks: TaskStore;
  schedules: Schedules;
  hosts: Hosts;
  devices: Devices;
}

/** The id of the record that an event may have ended. A request ends when it is answered. */
function endedBy(event: CockpitEvent): string | undefined {
  if (event.type === 'approval.saved') return event.approval.state === 'pending' ? undefined : event.approval.id;
  return 'id' in event ? event.id : undefined;
}

function isInReplica({ replica: { records, background } }: Link, id: string): boolean {
  const { sessions, tasks, workspaces, approvals } = records;
  return (
    [sessions, tasks, workspaces].some((kind) => Object.hasOwn(kind, id)) ||
    approvals[id]?.state === 'pending' ||
    background.schedule.some((schedule) => schedule.id === id)
  );
}

/** Builds the drafts, and ties each to the life of its owner. */
export function assembleDrafts(owners: Owners): {
  drafts: Drafts;
  handlers: HandlersFor<typeof draftCommands>;
  start(defer: Defer): void;
} {
  const { db, events, sessionStore, approvalStore, workspaces, tasks, schedules, hosts, devices } = owners;
  const drafts = new Drafts(db);

  function canOwn(id: string): boolean {
    const host = hostOf(id);
    // A replica lacks some of its host's records, such as closed tasks, so it cannot refuse one.
    if (host) return hosts.has(host);
    return (
      id === '' ||
      approvalStore.find(id)?.state === 'pending' ||
      Boolean(sessionStore.find(id) ?? tasks.find(id) ?? schedules.records.rows.get(id)) ||
      workspaces.list().some((workspace) => workspace.id === id)
    );
  }

  function pruneAll(): void {
    const authors = ['', ...devices.list().map(({ id }) => id)];
    drafts.prune(({ owner, author }) => !authors.includes(author) || !canOwn(owner));
  }

  function onEvent(event: CockpitEvent, exists: (id: string) => boolean): void {
    const id = endedBy(event);
    if (id !== undefined) drafts.prune(({ owner }) => owner === id && !exists(id));
    else if (event.type === 'phone.changed') pruneAll();
  }

  return {
    drafts,
    handlers: draftHandlers(drafts, canOwn),
    start(defer) {
      pruneAll();
      defer(events.subscribe(({ event }) => onEvent(event, canOwn)));
      hosts.on('event', (link, event) => onEvent(event, (id) => isInReplica(link, id))).on('removed', pruneAll);
      // The events of what was deleted meanwhile are no longer to be had.
      hosts.on('replaced', (link) =>
        drafts.prune(({ owner }) => hostOf(owner) === link.name && !isInReplica(link, owner)),
      );
    },
  };
}
