import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import * as z from 'zod';
import type { Host } from '../../../shared/features/hosts/model';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { CockpitEvent } from '../../../shared/protocol/events';
import { sha256 } from '../../foundation/crypto/secrets';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import type { Environment } from '../../platform/run';
import { Link } from './link';
import { Replica } from './replica';
import type { Destination } from './ssh';

const MAX_HOSTS = 50;

const HostRow = z.object({ id: z.string(), program: z.string().nullable(), wsl: z.boolean() });
const CockpitRow = z.object({ id: z.string() });

interface HostsEvents {
  state: [Link];
  replaced: [Link];
  removed: [Link];
  event: [Link, CockpitEvent];
}

/** Someone who waits for a host to connect. */
export interface Waiter {
  /** They answer what ssh asks. */
  interactive: boolean;
  gone: AbortSignal;
}

/** The hosts that the operator has added, each on a link of its own. */
export class Hosts extends EventEmitter<HostsEvents> {
  readonly #rows: Table<z.infer<typeof HostRow>>;
  readonly #self: Table<z.infer<typeof CockpitRow>>;
  readonly #links = new Map<string, Link>();

  constructor(
    db: Database,
    private readonly folder: DataFolder,
    private readonly environment: Environment,
  ) {
    super();
    this.setMaxListeners(0);
    this.#rows = new Table(db, 'hosts', HostRow, ['wsl']);
    this.#self = new Table(db, 'cockpit', CockpitRow);
  }

  /** Kept in the store, so that it changes when the numbering of events starts over. */
  get cockpitId(): string {
    return (this.#self.select('')[0] ?? this.#self.insert({ id: randomUUID() })).id;
  }

  async load(): Promise<void> {
    const links = this.#rows.select('ORDER BY rowid').map(({ id, ...how }) => this.#link({ name: id, ...how }));
    // Each will be, once the login shell has said where ssh is.
    for (const link of links) link.state = 'connecting';
    await Promise.all(links.map(({ replica }) => replica.load()));
  }

  restore(): void {
    for (const link of this.all()) link.connect();
  }

  async close(): Promise<void> {
    for (const link of this.all()) link.close();
    await Promise.all(this.all().map(({ replica }) => replica.save()));
  }

  all(): Link[] {
    return [...this.#links.values()];
  }

  has(name: string): boolean {
    return this.#links.has(name);
  }

  get(name: string): Link {
    const link = this.#links.get(name);
    if (link) return link;
    throw new CockpitError('HOST_NOT_FOUND', `There is no host "${name}". See: wheelhouse host list`);
  }

  /** It is stored only once it has connected. Adding a known one again connects it, by the new program if given. */
  async add(
    name: string,
    { program, wsl = false }: { program?: string; wsl?: boolean },
    waiter: Waiter,
  ): Promise<Host> {
    const known = this.#links.get(name);
    if (!known && this.#links.size >= MAX_HOSTS)
      throw new CockpitError('TOO_LARGE', `You can have ${MAX_HOSTS} hosts at most. Remove one first.`);
    if (wsl && known && !known.destination.wsl)
      throw new CockpitError('INVALID_INPUT', `${name} is already a host over SSH. Remove that one first.`);
    const link = known ?? this.#link({ name, program: null, wsl });
    const before = link.destination.program;
    link.destination.program = program ?? before;
    try {
      const host = await this.connect(link, waiter);
      const row = { id: name, program: link.destination.program, wsl: link.destination.wsl };
      if (this.#rows.get(name)) this.#rows.update(name, row);
      else this.#rows.insert(row);
      return host;
    } catch (error) {
      link.destination.program = before;
      if (!known && !link.isClosed) await this.remove(name);
      throw error;
    }
  }

  /** Tries now, and fails as that attempt fails. */
  connect(link: Link, { interactive, gone }: Waiter): Promise<Host> {
    link.connect();
    return new Promise((resolve, reject) => {
      function look(): void {
        const host = link.describe();
        if (gone.aborted) reject(new CockpitError('HOST_CANCELLED', `Connecting to ${host.name} was cancelled.`));
        else if (host.state === 'connecting' || (host.state === 'prompting' && interactive)) return;
        else if (host.state === 'connected') resolve(host);
        else reject(host.state === 'prompting' ? unanswered(host) : (link.problem ?? link.offline()));
        link.off('state', look);
        gone.removeEventListener('abort', look);
      }
      link.on('state', look);
      gone.addEventListener('abort', look);
      look();
    });
  }

  async remove(name: string): Promise<Host> {
    const link = this.get(name);
    this.#rows.delete(name);
    this.#links.delete(name);
    link.close();
    link.removeAllListeners();
    this.emit('removed', link);
    await link.replica.delete();
    return { ...link.describe(), state: 'offline', problem: null };
  }

  #link(destination: Destination): Link {
    // Names may differ only in case, which some file systems ignore.
    const replica = new Replica(join(this.folder.hosts, `${sha256(destination.name).slice(0, 16)}.json`));
    const link = new Link(destination, replica, {
      environment: this.environment,
      cockpitId: () => this.cockpitId,
      checkUnique: (asking, cockpit) => this.#checkUnique(asking, cockpit),
    });
    link.on('state', () => this.emit('state', link));
    link.on('replaced', () => this.emit('replaced', link));
    link.on('event', (event) => this.emit('event', link, event));
    this.#links.set(destination.name, link);
    return link;
  }

  #checkUnique(link: Link, cockpit: string): void {
    const duplicate = this.all().find((other) => other !== link && other.replica.source?.cockpit === cockpit);
    if (!duplicate && cockpit !== this.cockpitId) return;
    const which = duplicate ? `the cockpit that you have added as ${duplicate.name}` : 'this very cockpit';
    throw new CockpitError('HOST_DUPLICATE', `${link.name} leads to ${which}, or to a copy of its data folder.`);
  }
}

function unanswered({ name, prompt }: Host): CockpitError {
  const message = `ssh has a question about ${name}. Run this in a terminal, or use the window. It asks: ${oneLine(prompt, 600)}`;
  return new CockpitError('HOST_ASKS', message);
}
