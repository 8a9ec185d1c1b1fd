import { rm } from 'node:fs/promises';
import { hostOf } from '../../../shared/contract/ids';
import { commands, type CommandName } from '../../../shared/features';
import type { hostCommands, linkCommands } from '../../../shared/features/hosts/commands';
import type { bundleCommands, guestCommands, keeperCommands } from '../../../shared/features/relay/commands';
import type { taskCommands } from '../../../shared/features/tasks/commands';
import type { Defer } from '../../app/foundations';
import type { Access } from '../../features/tasks/access';
import type { Route } from '../../foundation/api/dispatcher';
import type { CallContext, HandlersFor } from '../../foundation/api/handlers';
import type { Receipts } from '../../foundation/api/receipts';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { Database } from '../../foundation/store/database';
import type { Environment } from '../../platform/run';
import { bundleHandlers, type End } from '../relay/bundles';
import { guestHandlers, guestVerbs, type GuestContext } from '../relay/guest';
import { GuestStore } from '../relay/guest-store';
import { keeperHandlers } from '../relay/keeper';
import { Relays } from '../relay/relays';
import { hostHandlers } from './handlers';
import { Hosts } from './hosts';
import { Router } from './router';
import { Visitors } from './visitors';

interface Below extends Omit<GuestContext, 'guests' | 'store'> {
  db: Database;
  folder: DataFolder;
  environment: Environment;
  receipts: Receipts;
}
interface Tasks {
  store: GuestContext['store'];
  access: Access;
  handlers: HandlersFor<typeof taskCommands>;
}
type Commands = typeof hostCommands & typeof linkCommands & typeof taskCommands & RelayCommands;
type RelayCommands = typeof keeperCommands & typeof guestCommands & typeof bundleCommands;

/** This cockpit as one end of a relay, called as a host would be. */
function ownEnd(handlers: HandlersFor<RelayCommands>): End {
  const context: CallContext = {
    caller: { kind: 'operator' },
    peer: { send: () => undefined, closed: new AbortController().signal },
  };
  const table = handlers as Record<CommandName, (input: unknown, context: CallContext) => never>;
  return { call: async (name, input) => Promise.resolve(table[name](commands[name].input.parse(input), context)) };
}

/** Builds the links to hosts, and the relaying of tasks over them. Its handlers include those of tasks. */
export function assembleHosts(
  below: Below,
  tasks: Tasks,
): { hosts: Hosts; route: Route; handlers: HandlersFor<Commands>; start(defer: Defer): Promise<void> } {
  const { db, events, folder, environment, receipts, worktrees } = below;
  const hosts = new Hosts(db, folder, environment);
  const visitors = new Visitors(receipts);
  const context = { ...below, store: tasks.store, guests: new GuestStore(db, events) };
  const relayHandlers = {
    ...keeperHandlers(tasks.store, tasks.access, worktrees),
    ...guestHandlers(context, tasks.access),
    ...bundleHandlers(worktrees, folder.bundles),
  };
  const relays = new Relays(db, hosts, ownEnd(relayHandlers));

  return {
    hosts,
    route: new Router(hosts, visitors).route,
    handlers: {
      ...hostHandlers(hosts),
      ...visitors.handlers(hosts, events),
      ...relayHandlers,
      ...tasks.handlers,
      ...guestVerbs(context, tasks.handlers),
      'task.assign': (input, call) =>
        call.caller.kind === 'operator' && !visitors.includes(call.peer) && hostOf(input.task) !== hostOf(input.session)
          ? relays.assign(input)
          : tasks.handlers['task.assign'](input, call),
    },
    async start(defer) {
      defer(() => hosts.close());
      defer(() => relays.close());
      relays.start(events);
      await Promise.all([hosts.start(), rm(folder.bundles, { recursive: true, force: true })]);
    },
  };
}
