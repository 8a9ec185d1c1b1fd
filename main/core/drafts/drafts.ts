import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { SessionId } from '../../../shared/contract/ids';
import type { Approval } from '../../../shared/features/approvals/model';
import { CardDraft, Draft, messageDraft, type DraftPlace } from '../../../shared/features/drafts/model';
import { paragraphs } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { CockpitEvent } from '../../../shared/protocol/events';
import type { Peer } from '../../foundation/api/handlers';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import { Table } from '../../foundation/store/table';

const MAX_DRAFTS = 1_000;
const EMPTY_LOG = 'PRAGMA wal_checkpoint(TRUNCATE)';
// Not at once, since sending a message discards its draft.
const ERASE_AFTER_MS = 1_000;

const Row = Draft.extend({ id: z.string(), author: z.string() });
type Row = z.infer<typeof Row>;

const rowId = (author: string, { owner, name }: DraftPlace): string => JSON.stringify([author, owner, name]);

/**
 * Unsent text. It is in this table alone, never in an event, a receipt or a log. Its `author` is a paired device's id,
 * or empty for the windows and tabs of this computer.
 */
export class Drafts {
  readonly #rows: Table<Row>;
  readonly #owners: ((id: string) => boolean)[] = [];
  readonly #followers = new Map<Peer, string>();

  /** The write-ahead log would keep discarded text until it is next written over. */
  readonly #erase: ClockTimer;

  constructor(
    private readonly db: Database,
    clock: Clock,
  ) {
    this.#erase = clock.timer('erase a draft', () => db.exec(EMPTY_LOG));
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
    const id = rowId(author, draft);
    if (draft.value === null) this.#rows.delete(id);
    else if (this.#hasRoom(author, id)) this.#rows.replace({ ...draft, id, author });
    else throw new CockpitError('TOO_LARGE', `Only ${MAX_DRAFTS} drafts are kept. Send or discard some.`);
    if (draft.value === null) this.#erase.start(ERASE_AFTER_MS);
    for (const [peer, follows] of this.#followers)
      if (follows === author && peer !== from) peer.send({ type: 'draft', draft });
  }

  /** Discards the draft that a write has sent, so that it does not come back if the reply is lost. */
  useUp(author: string, key: string): void {
    for (const { owner, name, revision } of this.#rows.select('WHERE author = ? AND revision = ?', author, key))
      this.set(author, { owner, name, revision, value: null });
  }

  /** Deletes the drafts of a record that this event has ended. A request ends when it is no longer pending. */
  onEvent(event: CockpitEvent, exists: (id: string) => boolean): void {
    const request = event.type === 'approval.saved' && event.approval.state !== 'pending' ? event.approval : null;
    if (request) this.#keepUnsent(request);
    const id = 'id' in event ? event.id : request?.id;
    if (id !== undefined) this.prune(({ owner }) => owner === id && !exists(id));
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
    this.db.exec(EMPTY_LOG);
  }

  /** What was typed on a card, and was not its answer, moves to the session's message box. */
  #keepUnsent(request: Approval): void {
    const { id, sessionId, detail, device, reason, unsentReason, editedCommand, answers } = request;
    const sentBy = (reason ?? unsentReason ?? editedCommand ?? answers) === null ? null : (device?.id ?? '');
    for (const { author, value } of this.#rows.select('WHERE owner = ? AND author IS NOT ?', id, sentBy)) {
      const card = CardDraft.safeParse(value).data;
      const edited = detail.kind === 'command' && card?.command !== detail.command && card?.command;
      const typed = paragraphs(card?.reason, edited, ...(card?.replies.map(({ text }) => text) ?? []));
      if (typed.trim() !== '') this.addToMessage(sessionId, typed, author);
    }
  }

  /** Puts text that was never delivered in the session's message box. */
  addToMessage(sessionId: SessionId, text: string, author = ''): void {
    const place = messageDraft(sessionId);
    const before = this.#rows.get(rowId(author, place))?.value;
    this.set(author, {
      ...place,
      value: paragraphs(typeof before === 'string' && before, text),
      revision: randomUUID(),
    });
  }

  #hasRoom(author: string, id: string): boolean {
    const others = prepared<[string, string], number>(
      this.db,
      'SELECT count(*) FROM drafts WHERE author = ? AND id != ?',
    );
    return (others.pluck().get(author, id) ?? 0) < MAX_DRAFTS;
  }
}
