import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { deviceContract } from '../../../shared/features/devices/feature';
import { CockpitError } from '../../../shared/protocol/errors';
import { asLists, type HostRecords } from '../../../shared/protocol/replica';
import { draftFeature } from '../../core/drafts/feature';
import { defineFeature } from '../../core/feature';
import type { Dispatcher } from '../../foundation/api/dispatcher';
import { ownClient } from '../../foundation/api/own-client';
import { serveWeb } from '../../foundation/api/web-server';
import { hostFeature } from '../hosts/feature';
import { Devices } from './devices';
import { Listener } from './listener';
import { MIGRATIONS } from './migrations';
import { Pairing } from './pairing';
import { pairingRoute } from './pairing-route';
import { WebhookSender } from './webhook';

/** An empty text clears a setting, and one that is left out keeps it. */
const changed = (given: string | undefined, current: string | null): string | null => (given ?? current) || null;

export const deviceFeature = defineFeature({
  name: 'devices',
  contract: deviceContract,
  migrations: MIGRATIONS,
  create({ db, events, clock, appFolder, use }) {
    const { drafts } = use(draftFeature);
    const { hosts } = use(hostFeature);
    // It is built on the handlers, so it comes only at the start.
    let dispatcher: Dispatcher;
    const devices = new Devices(db, events, clock);
    const pairing = new Pairing();
    const listener = new Listener(db, events, (network) =>
      serveWeb({
        ...network,
        dispatcher,
        pageFolder: join(appFolder, 'renderer'),
        authenticate: ({ token }, peer) => devices.connect(token, peer),
        routes: { 'POST /pair': pairingRoute(pairing, devices, clock) },
      }),
    );
    const onHosts = (): HostRecords[] => hosts.all().map(({ replica }) => asLists(replica.records));
    const webhook = new WebhookSender(
      db,
      events,
      () => ownClient(dispatcher),
      onHosts,
      () => listener.show().url,
      clock,
    );

    function pruneDrafts(): void {
      const authors = ['', ...devices.list().map(({ id }) => id)];
      drafts.prune(({ author }) => !authors.includes(author));
    }

    function start(given: Dispatcher): void {
      dispatcher = given;
      pruneDrafts();
      events.subscribe(({ event }) => event.type === 'phone.changed' && pruneDrafts());
    }

    return {
      provides: { devices },
      services: [{ start }, listener, devices, webhook],
      handlers: {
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
        'device.pair': (settings) => {
          const { url, problem } = listener.show();
          if (url === null)
            throw new CockpitError(
              'PHONE_OFF',
              problem ?? 'Phone access is off. Turn it on with: wheelhouse phone enable',
            );
          devices.checkName(settings.name);
          const device = { id: randomUUID(), ...settings };
          const now = clock.uptime();
          const { code, expiresAt } = pairing.offer(device, now);
          // In the fragment, which no proxy sees or logs.
          return { ...device, url: `${url}/#pair=${code}`, expiresAt: clock.now() + expiresAt - now };
        },
        'device.cancel-pairing': () => {
          pairing.cancel();
          return {};
        },
        'device.list': () => devices.list(),
        'device.update': ({ device, ...settings }) => devices.update(devices.select(device).id, settings),
        'device.revoke': ({ device }) => devices.revoke(devices.select(device).id),
        'webhook.show': () => webhook.show(),
        'webhook.set': (changes) => webhook.set(changes),
        'webhook.test': () => webhook.test(),
        'webhook.remove': () => webhook.remove(),
      },
    };
  },
});
