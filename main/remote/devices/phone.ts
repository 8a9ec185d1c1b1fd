import { randomUUID } from 'node:crypto';
import { CockpitError } from '../../../shared/contract/errors';
import type { deviceCommands } from '../../../shared/features/devices/commands';
import type { HostRecords } from '../../../shared/protocol/messages';
import type { Dispatcher } from '../../foundation/api/dispatcher';
import type { HandlersFor } from '../../foundation/api/handlers';
import { ownClient } from '../../foundation/api/own-client';
import { serveWeb } from '../../foundation/api/web-server';
import { uptimeMs } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Devices } from './devices';
import { Listener } from './listener';
import { Pairing } from './pairing';
import { pairingRoute } from './pairing-route';
import { WebhookSender } from './webhook';

interface Door {
  dispatcher: Dispatcher;
  pageFolder: string;
}

export interface Phone {
  devices: Devices;
  handlers: HandlersFor<typeof deviceCommands>;
  /** Comes last, since the dispatcher is built on the handlers. */
  start(door: Door): Promise<void>;
  close(): Promise<void>;
}

/** An empty text clears a setting, and one that is left out keeps it. */
const changed = (given: string | undefined, current: string | null): string | null => (given ?? current) || null;

/** Paired devices, the port that serves them, and the webhook. */
export function assemblePhone(db: Database, events: EventLog, onHosts: () => HostRecords[]): Phone {
  let door: Door;
  const devices = new Devices(db, events);
  const pairing = new Pairing();
  const listener = new Listener(db, events, (network) =>
    serveWeb({
      ...network,
      ...door,
      authenticate: ({ token }, peer) => devices.connect(token, peer),
      routes: { 'POST /pair': pairingRoute(pairing, devices) },
    }),
  );
  const webhook = new WebhookSender(
    db,
    events,
    () => ownClient(door.dispatcher),
    onHosts,
    () => listener.show().url,
  );

  const handlers: Phone['handlers'] = {
    'phone.show': () => listener.show(),
    'phone.enable': (given) =>
      listener.enable((current) => ({
        enabled: true,
        address: given.address ?? current.address,
        port: given.port ?? current.port,
        publicUrl: changed(given.publicUrl, current.publicUrl),
        tlsCert: changed(given.tlsCert, current.tlsCert),
        tlsKey: changed(given.tlsKey, current.tlsKey),
      })),
    'phone.disable': () => {
      pairing.cancel();
      return listener.disable();
    },
    'device.pair': (terms) => {
      const { url, problem } = listener.show();
      if (url === null)
        throw new CockpitError('PHONE_OFF', problem ?? 'Phone access is off. Turn it on with: wheelhouse phone enable');
      devices.checkName(terms.name);
      const device = { id: randomUUID(), ...terms };
      const now = uptimeMs();
      const { code, expiresAt } = pairing.offer(device, now);
      // In the fragment, which no proxy sees or logs.
      return { ...device, url: `${url}/#pair=${code}`, expiresAt: Date.now() + expiresAt - now };
    },
    'device.cancel-pairing': () => {
      pairing.cancel();
      return {};
    },
    'device.list': () => devices.list(),
    'device.update': ({ device, ...terms }) => devices.update(devices.select(device).id, terms),
    'device.revoke': ({ device }) => devices.revoke(devices.select(device).id),
    'webhook.show': () => webhook.show(),
    'webhook.set': (changes) => webhook.set(changes),
    'webhook.test': () => webhook.test(),
    'webhook.remove': () => webhook.remove(),
  };

  return {
    devices,
    handlers,
    async start(given) {
      door = given;
      await listener.start();
      webhook.start();
    },
    close() {
      webhook.close();
      devices.close();
      return listener.close();
    },
  };
}
