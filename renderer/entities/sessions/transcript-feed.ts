import { Conversation, type Item } from '../../../shared/features/transcripts/conversation';
import type { PlacedEntry, TranscriptPage } from '../../../shared/features/transcripts/model';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit } from '../../data';

export interface TranscriptState {
  /** Null until the first page has come. */
  items: Item[] | null;
  openFrom: number;
  hasEarlier: boolean;
  /** False while it shows an earlier part, and does not follow the end. */
  isLive: boolean;
  error: string | null;
}

export const NOT_LOADED: TranscriptState = {
  items: null,
  openFrom: 0,
  hasEarlier: false,
  isLive: false,
  error: null,
};

/** One unbroken stretch of a transcript, which grows at either end. Once it reaches the last entry it follows. */
export class TranscriptFeed {
  readonly #client = cockpit;
  readonly #view = crypto.randomUUID();
  readonly #stopListening: () => void;
  #conversation = new Conversation();
  #entries: PlacedEntry[] = [];
  #start = 0;
  #end = 0;
  #isLive = false;
  #isLoading = false;
  #isClosed = false;

  /** It begins at the offset `at`, or else with the end. */
  constructor(
    private readonly source: { session: string; thread?: string },
    at: number | undefined,
    private readonly onChange: (state: TranscriptState) => void,
  ) {
    this.#stopListening = this.#client.listen((message) => {
      if (message.type === 'transcript' && message.view === this.#view) this.#append(message);
    });
    this.#load({ after: at }, (page) => {
      this.#start = page.start;
      this.#append(page);
    });
  }

  loadEarlier(): void {
    if (this.#start === 0) return;
    this.#load({ before: this.#start }, ({ entries, start }) => {
      this.#start = start;
      this.#entries = [...entries, ...this.#entries];
      this.#conversation = new Conversation().add(this.#entries);
      this.#publish();
    });
  }

  loadLater(): void {
    if (!this.#isLive) this.#load({ after: this.#end }, (page) => this.#append(page));
  }

  close(): void {
    this.#isClosed = true;
    this.#stopListening();
    if (this.#isLive) this.#client.notify('transcript.close', { view: this.#view });
  }

  #load(range: { before?: number; after?: number }, take: (page: TranscriptPage) => void): void {
    if (this.#isLoading) return;
    this.#isLoading = true;
    this.#client.call('transcript.page', { ...this.source, ...range }).then(
      (page) => {
        this.#isLoading = false;
        if (!this.#isClosed) take(page);
      },
      (error: unknown) => this.#publish(toFailure(error).message),
    );
  }

  #append({ entries, end, isLast }: Pick<TranscriptPage, 'entries' | 'end'> & { isLast?: boolean }): void {
    for (const entry of entries) this.#entries.push(entry);
    this.#conversation.add(entries);
    this.#end = end;
    if (isLast) {
      this.#isLive = true;
      const { session: sessionId, thread } = this.source;
      this.#client
        .call('transcript.open', { view: this.#view, sessionId, thread, from: end })
        .catch((error: unknown) => this.#publish(toFailure(error).message));
    }
    this.#publish();
  }

  #publish(error: string | null = null): void {
    if (this.#isClosed) return;
    const { items, openFrom } = this.#conversation;
    this.onChange({ items: [...items], openFrom, hasEarlier: this.#start > 0, isLive: this.#isLive, error });
  }
}
