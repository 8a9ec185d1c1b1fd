import { rm } from 'node:fs/promises';
import { relayContract } from '../../../shared/features/relay/feature';
import { hostOf } from '../../../shared/lib/host-ids';
import { commands, type CommandName } from '../../../shared/protocol/commands';
import { defineFeature } from '../../core/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { turnFeature } from '../../core/turns/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { taskFeature } from '../../features/tasks/feature';
import type { AnyHandler, CallContext } from '../../foundation/api/handlers';
import { hostFeature } from '../hosts/feature';
import { bundleHandlers, type End } from './bundles';
import { assigneeHostHandlers } from './assignee';
import { ownerHandlers } from './owner';
import { MIGRATIONS } from './migrations';
import { Relays } from './relays';

/** This cockpit as one end of a relay, called as a host would be. */
function ownEnd(handlers: Partial<Record<CommandName, AnyHandler>>): End {
  const context: CallContext = {
    caller: { kind: 'operator' },
    peer: { send: () => undefined, closed: new AbortController().signal },
  };
  return {
    call: async (name, input) => (await handlers[name]?.(commands[name].input.parse(input) as never, context)) as never,
  };
}

export const relayFeature = defineFeature({
  name: 'relay',
  contract: relayContract,
  migrations: MIGRATIONS,
  create({ db, events, folder, use }) {
    const { worktrees } = use(worktreeFeature);
    const { sessionStore } = use(sessionFeature);
    const { turnStore } = use(turnFeature);
    const { taskStore: store, foreignTasks } = use(taskFeature);
    const { hosts, inboundLinks } = use(hostFeature);
    const handlers = {
      ...ownerHandlers(store, worktrees),
      ...assigneeHostHandlers({ foreignTasks, store, events, sessionStore, turnStore }),
      ...bundleHandlers(worktrees, folder.bundles),
    };
    const relays = new Relays(db, hosts, ownEnd(handlers), events);
    return {
      handlers,
      services: [{ restore: () => rm(folder.bundles, { recursive: true, force: true }) }, relays],
      // An assignment whose task and session are on different machines is the relay's to make.
      route(call, { caller, peer }, next) {
        const { task, session } = call.input;
        const isAcross = call.command.hosts === 'across' && hostOf(String(task)) !== hostOf(String(session));
        if (!isAcross || caller.kind !== 'operator' || inboundLinks.includes(peer)) return next(call);
        return next({ ...call, handler: (input) => relays.assign(input) });
      },
    };
  },
});
