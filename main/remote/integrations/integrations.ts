import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { WorkspaceId } from '../../../shared/contract/ids';
import type { Caller } from '../../../shared/contract/origin';
import { Integration } from '../../../shared/features/integrations/model';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import type { Peer } from '../../foundation/api/handlers';
import type { Clock } from '../../foundation/clock/clock';
import { newToken, sha256 } from '../../foundation/crypto/secrets';
import type { EventLog } from '../../foundation/events/event-log';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

const IntegrationRow = Integration.extend({ tokenHash: z.string() });
type Settings = Pick<Integration, 'name' | 'permissions' | 'profiles'>;

const revoked = (): CockpitError => new CockpitError('UNAUTHORIZED', 'The operator has revoked this integration.');

/** The programs that the operator has let in, and their open connections. */
export class Integrations {
  readonly #rows: Table<z.infer<typeof IntegrationRow>>;
  readonly #connections = new Map<Peer, string>();

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {
    this.#rows = new Table(db, 'integrations', IntegrationRow, ['permissions', 'profiles']);
  }

  list(): Integration[] {
    return this.#rows.select('ORDER BY rowid').map((row) => Integration.parse(row));
  }

  /** As it is now, for a call that it makes. */
  active(id: string): Integration {
    const row = this.#rows.get(id);
    if (row?.revokedAt !== null) throw revoked();
    return Integration.parse(row);
  }

  select(idOrName: string): Integration {
    const found = this.list().find(({ id, name, revokedAt }) => revokedAt === null && [id, name].includes(idOrName));
    if (found) return found;
    throw new CockpitError(
      'INTEGRATION_NOT_FOUND',
      `No integration "${idOrName}" exists, or it was revoked. See: wheelhouse integration list`,
    );
  }

  /** Null when the token is no integration's. */
  connect(token: string, peer: Peer): Caller | null {
    const [row] = this.#rows.select('WHERE tokenHash = ?', sha256(token));
    if (!row) return null;
    const { id, name } = this.active(row.id);
    this.#connections.set(peer, id);
    peer.closed.addEventListener('abort', () => this.#connections.delete(peer));
    return { kind: 'integration', id, name };
  }

  create(workspaceId: WorkspaceId, settings: Settings): Integration & { token: string } {
    this.#checkName(settings.name);
    const token = newToken();
    const fields = {
      id: randomUUID(),
      workspaceId,
      tokenHash: sha256(token),
      cursor: this.events.lastSeq,
      createdAt: this.clock.now(),
    };
    return { ...this.#save(() => this.#rows.insert({ ...fields, ...settings })), token };
  }

  update(id: string, settings: Partial<Settings>): Integration {
    this.#checkName(settings.name, id);
    return this.#save(() => this.#rows.update(id, { id, ...settings }));
  }

  revoke(id: string): Integration {
    const integration = this.#save(() => this.#rows.update(id, { revokedAt: this.clock.now() }));
    for (const [peer, owner] of this.#connections)
      if (owner === id) peer.send({ type: 'error', error: toFailure(revoked()) });
    return integration;
  }

  /** Those that are in force. */
  within(workspaceId: WorkspaceId): Integration[] {
    return this.list().filter((each) => each.workspaceId === workspaceId && each.revokedAt === null);
  }

  /** It makes no event, which would need acknowledging in turn. */
  acknowledge(id: string, seq: number): number {
    return this.#rows.update(id, { cursor: Math.max(seq, this.active(id).cursor) }).cursor;
  }

  #checkName(name: string | undefined, own?: string): void {
    if (this.list().some((other) => other.revokedAt === null && other.name === name && other.id !== own))
      throw new CockpitError('NAME_TAKEN', `There is already an integration named "${name}". Choose another name.`);
  }

  #save(write: () => Integration): Integration {
    return this.events.commit((emit) => {
      emit({ type: 'integrations.changed' });
      return Integration.parse(write());
    });
  }
}
