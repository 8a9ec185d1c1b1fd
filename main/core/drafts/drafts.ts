import * as z from 'zod';
import { Draft } from '../../../shared/features/drafts/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { CockpitEvent } from '../../../shared/protocol/events';
import type { Peer } from '../../foundation/api/handlers';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import { Table } from '../../foundation/store/table';

const MAX_DRAFTS = 1_000;

const Row = Draft.extend({ id: z.string(), author: z.string() });
type Row = z.infer<typeof Row>;

/**
 * Unsent text. It is in this table alone, never in an event, a receipt or a log. Its `author` is a paired device's id,
 * or empty for the windows and tabs of this computer.
 */
export class Drafts {
  readonly #rows: Table<Row>;
  readonly #owners: ((id: string) => boolean)[] = [];
  readonly #followers = new Map<Peer, string>();

  constructor(private readonly db: Database) {
    this.#rows = new Table(db, 'drafts', Row, ['value']);
  }

  /** Lets a kind of record own drafts. They go when an event names its id and it is no longer there. */
  addOwners(exists: (id: string) => boolean): void {
    this.#owners.push(exists);
  }

  canOwn(id: string): boolean {
    return id === '' || this.#owners.some((exists) => exists(id));
  }

  list(author: string): Draft[] {
    return this.#rows.select('WHERE author = ? ORDER BY rowid', author).map((row) => Draft.parse(row));
  }

  follow(author: string, peer: Peer): void {
    this.#followers.set(peer, author);
    peer.closed.addEventListener('abort', () => this.#followers.delete(peer));
  }

  /** The author's other windows hear of it. */
  set(author: string, draft: Draft, from?: Peer): void {
    const id = JSON.stringify([author, draft.owner, draft.name]);
    if (draft.value === null) this.#rows.delete(id);
    else if (this.#hasRoom(author, id)) this.#rows.replace({ ...draft, id, author });
    else throw new CockpitError('TOO_LARGE', `Only ${MAX_DRAFTS} drafts are kept. Send or discard some.`);
    for (const [peer, follows] of this.#followers)
      if (follows === author && peer !== from) peer.send({ type: 'draft', draft });
  }

  /** Discards the draft that a write has sent, so that it does not come back if the reply is lost. */
  useUp(author: string, key: string): void {
    for (const { owner, name, revision } of this.#rows.select('WHERE author = ? AND revision = ?', author, key))
      this.set(author, { owner, name, revision, value: null });
  }

  /** Deletes the drafts whose owner, or whose author, is gone. */
  prune(isGone: (draft: Pick<Row, 'owner' | 'author'>) => boolean): void {
    const all = prepared<[], Pick<Row, 'id' | 'owner' | 'author'>>(
      this.db,
      'SELECT id, owner, author FROM drafts',
    ).all();
    const gone = all.filter(isGone);
    if (gone.length === 0) return;
    this.db.transaction(() => gone.forEach(({ id }) => this.#rows.delete(id)))();
    // The journal would keep their text until it is next written over.
    this.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  #hasRoom(author: string, id: string): boolean {
    const others = prepared<[string, string], number>(
      this.db,
      'SELECT count(*) FROM drafts WHERE author = ? AND id != ?',
    );
    return (others.pluck().get(author, id) ?? 0) < MAX_DRAFTS;
  }
}

/** The id of the record that an event may have ended. A request ends when it is answered. */
export function endedBy(event: CockpitEvent): string | undefined {
  if (event.type === 'approval.saved') return event.approval.state === 'pending' ? undefined : event.approval.id;
  return 'id' in event ? event.id : undefined;
}
