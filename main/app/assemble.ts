import { COMMAND_NAMES } from '../../shared/protocol/commands';
import { gather } from '../../shared/protocol/contracts';
import type { HostRecords } from '../../shared/protocol/replica';
import type { Feature, FeatureContext, Foundations, Parts, Service } from '../core/feature';
import { Dispatcher } from '../foundation/api/dispatcher';
import type { AnyHandler } from '../foundation/api/handlers';
import { EventLog } from '../foundation/events/event-log';
import { log } from '../foundation/log/log';
import type { Migrations } from '../foundation/store/migrate';
import { Receipts } from '../foundation/store/receipts';
import { Authorizer } from './authorizer';
import { Cleanup } from './cleanup';
import { cockpitHandlers } from './cockpit-handlers';
import { FEATURES } from './features';
import { MIGRATIONS } from './migrations';
import { storeHealth } from './store-health';

export const ALL_MIGRATIONS: Migrations = {
  cockpit: MIGRATIONS,
  ...gather(FEATURES.map(({ name, migrations = [] }) => ({ [name]: migrations }))),
};

/** Every feature, behind one dispatcher. */
export interface App extends Pick<FeatureContext, 'events' | 'use'> {
  dispatcher: Dispatcher;
  /** After this, the commands that are declared `whileStarting` work. */
  load(): Promise<void>;
  /** Observes everything that the store remembers as running, and then starts work. It comes after `load`. */
  start(): Promise<void>;
  close(): Promise<void>;
}

export function assemble(foundations: Foundations): App {
  const { db, clock, folder, status } = foundations;
  const receipts = new Receipts(db, clock);
  const events = new EventLog(db, clock, receipts);
  const made = new Map<Feature, Parts>();

  function use<Provides>(feature: Feature<Provides>): Provides {
    const provides = made.get(feature)?.provides;
    if (!provides) throw new Error(`The feature "${feature.name}" provides nothing, or comes too late in the list`);
    return provides as Provides;
  }

  function records({ archived }: { archived: boolean }): HostRecords {
    const lists: Partial<HostRecords> = {};
    // Last feature first, so that the sessions can include those that the others' records name.
    for (const part of [...made.values()].toReversed()) {
      const sessionIds = Object.values(lists).flatMap((list) =>
        list.flatMap((item) => ('sessionId' in item && item.sessionId) || []),
      );
      Object.assign(lists, part.snapshot?.({ archived, sessionIds }));
    }
    return lists as HostRecords;
  }

  const context = { ...foundations, events, receipts, records, use };
  for (const feature of FEATURES) made.set(feature, feature.create(context));
  const parts = [...made.values()];
  const authorizer = new Authorizer(use);
  const handlers = gather<AnyHandler>([cockpitHandlers(context, authorizer), ...parts.map((each) => each.handlers)]);
  const unhandled = COMMAND_NAMES.filter((name) => !handlers[name]);
  if (unhandled.length > 0) throw new Error(`No feature in the list handles ${unhandled.join(', ')}`);
  const routes = parts.flatMap(({ route }) => route ?? []);
  const dispatcher = new Dispatcher(handlers, authorizer, routes, receipts, storeHealth(folder, status.readOnly));
  const services: Service[] = [new Cleanup(context), ...parts.flatMap((each) => each.services ?? [])];

  return {
    events,
    use,
    dispatcher,
    async load() {
      for (const service of services) await service.load?.();
    },
    async start() {
      for (const service of services) await service.restore?.();
      for (const service of services) await service.start?.(dispatcher);
    },
    async close() {
      events.close();
      clock.stop();
      await closeAll(services.map((service) => () => service.close?.()));
    },
  };
}

/** In reverse. One that fails does not hold up the rest. */
export async function closeAll(steps: (() => unknown)[]): Promise<void> {
  for (const step of steps.toReversed()) {
    try {
      await step();
    } catch (error) {
      log.error({ err: error }, 'Failed to shut a part down');
    }
  }
}
