import { DEFAULT_PHONE_PORT, PhoneSettings, type PhoneAccess } from '../../../shared/features/devices/model';
import { serial } from '../../../shared/lib/serial';
import { toFailure } from '../../../shared/protocol/errors';
import { LOOPBACK, type WebServer } from '../../foundation/api/web-server';
import type { EventLog } from '../../foundation/events/event-log';
import { log } from '../../foundation/log/log';
import type { Database } from '../../foundation/store/database';
import { networkFor, type Network } from './network';
import { Setting } from './setting';

const StoredSettings = PhoneSettings.default({
  ...{ enabled: false, address: LOOPBACK, port: DEFAULT_PHONE_PORT },
  ...{ publicUrl: null, tlsCert: null, tlsKey: null },
});

/** The port that devices come to. It is not the one of the operator's link, which so never leaves this machine. */
export class Listener {
  readonly #settings: Setting<PhoneSettings>;
  readonly #inTurn = serial();
  #serving: { server: WebServer; network: Network } | null = null;
  #problem: string | null = null;

  constructor(
    db: Database,
    events: EventLog,
    private readonly serve: (network: Network) => Promise<WebServer>,
  ) {
    this.#settings = new Setting(db, events, 'listener', StoredSettings);
  }

  show(): PhoneAccess {
    return { ...this.#settings.get(), url: this.#serving?.server.url ?? null, problem: this.#problem };
  }

  /** A taken port or a missing certificate is shown, and does not keep the cockpit from starting. */
  async start(): Promise<void> {
    const settings = this.#settings.get();
    if (settings.enabled) await this.#resume(networkFor(settings));
  }

  /** Settings that cannot be served are not saved, and the earlier ones go on. */
  enable(change: (current: PhoneSettings) => PhoneSettings): Promise<PhoneAccess> {
    return this.#inTurn(async () => {
      const settings = change(this.#settings.get());
      const network = await networkFor(settings);
      const before = this.#serving?.network;
      this.#stop();
      const port = await this.#listen(network).catch(async (error: unknown) => {
        if (before) await this.#resume(before);
        throw error;
      });
      this.#settings.set({ ...settings, port, enabled: true });
      return this.show();
    });
  }

  disable(): Promise<PhoneAccess> {
    return this.#inTurn(() => {
      this.#stop();
      this.#problem = null;
      this.#settings.set({ ...this.#settings.get(), enabled: false });
      return this.show();
    });
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#stop());
  }

  async #listen(network: Network): Promise<number> {
    const server = await this.serve(network);
    this.#serving = { server, network: { ...network, port: server.port } };
    this.#problem = null;
    return server.port;
  }

  async #resume(network: Network | Promise<Network>): Promise<void> {
    try {
      await this.#listen(await network);
    } catch (error) {
      this.#problem = toFailure(error).message;
      log.warn({ problem: this.#problem }, 'Devices are not served');
    }
  }

  #stop(): void {
    this.#serving?.server.close();
    this.#serving = null;
  }
}
