import * as z from 'zod';
import type { Webhook } from '../../../shared/features/devices/model';
import { inboxOf } from '../../../shared/features/inbox/items';
import type { Client } from '../../../shared/protocol/client';
import { CockpitError } from '../../../shared/protocol/errors';
import type { HostRecords } from '../../../shared/protocol/replica';
import type { Clock, ClockTimer } from '../../foundation/clock/clock';
import type { EventLog } from '../../foundation/events/event-log';
import { post } from '../../foundation/http/post';
import { inBackground, log } from '../../foundation/log/log';
import type { Database } from '../../foundation/store/database';
import { announcement, mayBringItem } from './announcement';
import { Setting } from './setting';

// Arrivals within this time make one post, and one that is answered within it makes none.
const GATHER_MS = 2_000;
// The pause after a post, and the longer ones after each failure in a row.
const PAUSES_MS = [5_000, 5_000, 30_000, 120_000, 600_000];

const Target = z.object({ url: z.string().nullable(), details: z.boolean() }).default({ url: null, details: false });
type Target = z.infer<typeof Target>;

const notSet = (): CockpitError =>
  new CockpitError('NO_WEBHOOK', 'There is no webhook. Set one with: wheelhouse webhook set --url URL');

/** Says at the operator's URL that something waits. It reads the inbox as a window does, so it sees the same cards. */
export class WebhookSender {
  readonly #target: Setting<Target>;
  readonly #timer: ClockTimer;
  #client: Client | undefined;
  #announced = new Set<string>();
  /** From the moment that a look is planned until the pause after it is over. */
  #busy = false;
  #hasChanged = false;
  #failures = 0;
  #lastError: string | null = null;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly connect: () => Client,
    private readonly onHosts: () => HostRecords[],
    /** What a tap on the notification opens. */
    private readonly pageUrl: () => string | null,
    private readonly clock: Clock,
  ) {
    this.#timer = clock.timer('post to the webhook', () => this.#look());

    this.#target = new Setting(db, events, 'webhook', Target);
  }

  show(): Webhook {
    const { url, details } = this.#target.get();
    return { origin: url && new URL(url).origin, details, lastError: this.#lastError };
  }

  /** Follows the inbox only while there is a webhook. */
  start(): void {
    if (this.#client || this.#target.get().url === null) return;
    const client = (this.#client = this.connect());
    client.listen((message) => mayBringItem(message) && this.#lookSoon());
    inBackground('follow the inbox', client.call('events.follow', { after: this.events.lastSeq }));
    inBackground('follow the hosts’ inboxes', client.call('host.follow', {}));
    this.#lookSoon();
  }

  set(changes: Partial<Target>): Webhook {
    const before = this.#target.get();
    const { url = before.url, details = before.details } = changes;
    if (url === null) throw notSet();
    if (!URL.canParse(url) || !/^https?:$/.test(new URL(url).protocol))
      throw new CockpitError('INVALID_INPUT', 'A webhook is an http or https URL, as https://ntfy.sh/your-topic.');
    if (url !== before.url) this.#stop();
    this.#target.set({ url, details });
    this.start();
    return this.show();
  }

  remove(): Webhook {
    this.#stop();
    this.#target.set({ url: null, details: false });
    return this.show();
  }

  async test(): Promise<Webhook> {
    const error = await this.#post('This is a test. You will be told here when something waits.');
    if (error) throw new CockpitError('WEBHOOK_FAILED', `The webhook did not take the test: ${error}.`);
    return this.show();
  }

  close(): void {
    this.#stop();
  }

  #stop(): void {
    this.#client?.close();
    this.#client = undefined;
    this.#timer.cancel();
    this.#announced.clear();
    this.#busy = false;
    this.#failures = 0;
    this.#lastError = null;
  }

  #lookSoon(): void {
    this.#hasChanged = true;
    if (!this.#busy) this.#timer.start(GATHER_MS);
    this.#busy = true;
  }

  async #look(): Promise<void> {
    const client = this.#client;
    this.#busy = this.#hasChanged;
    if (!client || !this.#hasChanged) return;
    this.#hasChanged = false;
    try {
      const here = await client.call('snapshot', { archived: false });
      const waiting = [here, ...this.onHosts()]
        .flatMap(inboxOf)
        .filter(({ kind }) => !here.preferences.muted.includes(kind));
      const fresh = waiting.filter(({ key }) => !this.#announced.has(key));
      const error = fresh[0] && (await this.#post(announcement(waiting, this.show().details ? fresh : [])));
      if (client !== this.#client) return;
      this.#failures = error ? this.#failures + 1 : 0;
      if (error) this.#hasChanged = true;
      else this.#announced = new Set(waiting.map(({ key }) => key));
    } finally {
      if (client === this.#client) this.#timer.start(PAUSES_MS[Math.min(this.#failures, PAUSES_MS.length - 1)] ?? 0);
    }
  }

  async #post(text: string): Promise<string | null> {
    const { url } = this.#target.get();
    if (url === null) throw notSet();
    const client = this.#client;
    const page = this.pageUrl();
    const headers = { 'Content-Type': 'text/plain; charset=utf-8', Title: 'Wheelhouse', ...(page && { Click: page }) };
    const error = await post(url, headers, text);
    if (client !== this.#client || error === this.#lastError) return error;
    this.#lastError = error;
    if (error) log.warn({ error }, 'The webhook failed');
    this.events.commit((emit) => emit({ type: 'phone.changed' }));
    return error;
  }
}
