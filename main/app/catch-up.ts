import { drainSpool } from '../agents/hooks/spool';
import type { EventLog } from '../foundation/events/event-log';
import type { Core } from './core';
import type { Defer } from './foundations';
import { Housekeeping } from './housekeeping';

interface Service {
  start(events: EventLog): void;
  close(): unknown;
}

/** Finds out what became of all that the store remembers as running, and then starts the services, `above` among them. */
export async function catchUp(core: Core, above: Service[], defer: Defer): Promise<void> {
  const { folder, events, workspaces, worktrees, sessionStore, sessions, launcher, approvals, rules } = core;
  const { callbacks, tracker, courier } = core;
  const services = [core.trust, core.reaper, core.search, core.retention, ...above];
  for (const part of [workspaces, worktrees, rules, callbacks, approvals, sessions, tracker, courier, ...services])
    defer(() => part.close());
  // First, so that it hears of every deletion.
  const housekeeping = new Housekeeping(core);
  housekeeping.start();
  defer(() => housekeeping.close());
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
}
