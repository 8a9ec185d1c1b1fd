import * as z from 'zod';
import type { Caller } from '../../../shared/contract/origin';
import { Device, OwnDevice } from '../../../shared/features/devices/model';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import type { Peer } from '../../foundation/api/handlers';
import type { Clock } from '../../foundation/clock/clock';
import { newToken, sha256 } from '../../foundation/crypto/secrets';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

const DeviceRow = Device.omit({ connected: true }).extend({ tokenHash: z.string(), revokedAt: z.number().nullable() });
type DeviceRow = z.infer<typeof DeviceRow>;

const revoked = (): CockpitError => new CockpitError('DEVICE_REVOKED', 'This device’s access was revoked.');

/** The paired devices, and their open connections. */
export class Devices {
  readonly #rows: Table<DeviceRow>;
  readonly #connections = new Map<Peer, string>();

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'devices', DeviceRow, ['approvalsOnly']);
  }

  list(): Device[] {
    return this.#rows.select('WHERE revokedAt IS NULL ORDER BY rowid').map((row) => this.#toDevice(row));
  }

  /** As it is now, for a call that it makes. */
  active(id: string): OwnDevice {
    const row = this.#rows.get(id);
    if (row?.revokedAt !== null) throw revoked();
    return OwnDevice.parse(row);
  }

  select(idOrName: string): Device {
    const found = this.list().find(({ id, name }) => [id, name].includes(idOrName));
    if (found) return found;
    throw new CockpitError('DEVICE_NOT_FOUND', `No device "${idOrName}" is paired. See: wheelhouse device list`);
  }

  checkName(name: string | undefined, own?: string): void {
    if (this.list().some((other) => other.name === name && other.id !== own))
      throw new CockpitError(
        'NAME_TAKEN',
        `A device named "${name}" is already paired. Revoke it, or use another name.`,
      );
  }

  /** Gives its token, of which only the hash is kept. */
  add(device: OwnDevice): string {
    this.checkName(device.name);
    const token = newToken();
    const now = this.clock.now();
    this.#save(() => this.#rows.insert({ ...device, tokenHash: sha256(token), pairedAt: now, lastSeenAt: now }));
    return token;
  }

  connect(token: string, peer: Peer): Caller {
    const [row] = this.#rows.select('WHERE tokenHash = ?', sha256(token));
    if (!row) throw new CockpitError('NOT_PAIRED', 'This device is not paired.');
    const { id, name } = this.active(row.id);
    const seen = (): unknown => this.#save(() => this.#rows.update(id, { lastSeenAt: this.clock.now() }));
    this.#connections.set(peer, id);
    peer.closed.addEventListener('abort', () => this.#connections.delete(peer) && seen());
    seen();
    return { kind: 'operator', device: { id, name } };
  }

  update(id: string, settings: Partial<Omit<OwnDevice, 'id'>>): Device {
    this.checkName(settings.name, id);
    const row = this.#save(() => this.#rows.update(id, { id, ...settings }));
    // What it follows and has open was granted under the old settings.
    this.#disconnect(id, new CockpitError('DEVICE_CHANGED', 'This device’s settings were changed. Connect again.'));
    return this.#toDevice(row);
  }

  revoke(id: string): Device {
    const row = this.#save(() => this.#rows.update(id, { revokedAt: this.clock.now() }));
    this.#disconnect(id, revoked());
    return this.#toDevice(row);
  }

  /** At shut-down, when the store may be closed before the connections are. */
  close(): void {
    this.#connections.clear();
  }

  #disconnect(id: string, reason: CockpitError): void {
    for (const [peer, owner] of this.#connections)
      if (owner === id) peer.send({ type: 'error', error: toFailure(reason) });
  }

  #toDevice(row: DeviceRow): Device {
    return Device.parse({ ...row, connected: [...this.#connections.values()].includes(row.id) });
  }

  #save(write: () => DeviceRow): DeviceRow {
    return this.events.commit((emit) => {
      emit({ type: 'phone.changed' });
      return write();
    });
  }
}
