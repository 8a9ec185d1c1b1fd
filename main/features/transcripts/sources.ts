import type { PlacedEntry, TranscriptPage } from '../../../shared/features/transcripts/model';
import { entriesIn, PAGE_BYTES, type LogFile } from '../../agents/registry/logs';
import type { TurnRow } from '../../core/turns/turn-row';
import { linesBefore, linesFrom, type LinePage } from '../../foundation/files/line-pages';

/** Where a conversation is read from, a page at a time. */
export interface Source {
  before(offset: number): Promise<TranscriptPage>;
  after(offset: number): Promise<TranscriptPage>;
}

export function logSource({ path, format, size }: LogFile): Source {
  const decoded = (page: LinePage, isLast: boolean): TranscriptPage => ({
    entries: entriesIn(page, format),
    start: page.start,
    end: page.end,
    isLast,
  });
  return {
    before: async (offset) => decoded(await linesBefore(path, Math.min(offset, size), PAGE_BYTES), offset >= size),
    async after(offset) {
      const page = await linesFrom(path, offset, PAGE_BYTES, size);
      return decoded(page, page.lines.length === 0 || page.end >= size);
    },
  };
}

/** For an agent that keeps no log, or whose log was gone before it was copied. A turn takes two offsets. */
export function turnSource(turns: TurnRow[]): Source {
  const sent = turns.filter(({ sentAt }) => sentAt !== null);
  const all = sent.flatMap(({ id: turnId, text, sentAt, endedAt, state, reason, result }, index): PlacedEntry[] => {
    const prompt: PlacedEntry = { type: 'prompt', turnId, text, at: sentAt ?? 0, offset: 2 * index };
    if (endedAt === null) return [prompt];
    const offset = 2 * index + 1;
    const status = state === 'completed' || state === 'failed' ? state : 'interrupted';
    const error = (state === 'failed' && reason) || undefined;
    const reply: PlacedEntry[] = result?.message ? [{ type: 'message', text: result.message, offset }] : [];
    return [prompt, ...reply, { type: 'end', status, error, tokens: null, at: endedAt, offset }];
  });
  const size = (all.at(-1)?.offset ?? -1) + 1;
  const between = (start: number, end: number): Promise<TranscriptPage> =>
    Promise.resolve({
      entries: all.filter(({ offset }) => offset >= start && offset < end),
      start,
      end,
      isLast: end >= size,
    });
  return { before: (offset) => between(0, Math.min(offset, size)), after: (offset) => between(offset, size) };
}
