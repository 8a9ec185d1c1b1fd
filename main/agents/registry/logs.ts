// Reads any log into entries. It stands apart from the adapters, so that the search's thread need not load those.
import * as z from 'zod';
import { Conversation } from '../../../shared/features/transcripts/conversation';
import { BreakKind, Entry, type PlacedEntry } from '../../../shared/features/transcripts/model';
import { linesFrom, type LinePage } from '../../foundation/files/line-pages';
import { inPlainWords } from '../api-failure';
import { decodeTranscript } from '../claude/log';
import { decodeRollout } from '../codex/log';
import { decodeLine, type Decode } from '../log';
import { decodePiLog } from '../pi/log';

/** Small enough to decode without holding up a key. */
export const PAGE_BYTES = 192 * 1024;

export const LogFormat = z.enum(['claude', 'codex', 'pi', 'entries']);

/** A file of ours, up to `size`: the copy of an agent's log, or an ACP holder's transcript. */
export interface LogFile {
  path: string;
  format: z.infer<typeof LogFormat>;
  size: number;
}

function decodeEntry(record: unknown): Entry[] {
  const entry = Entry.parse(record);
  return [entry.type === 'end' && entry.error ? { ...entry, error: inPlainWords(entry.error) } : entry];
}

const DECODERS: Record<LogFile['format'], Decode> = {
  claude: decodeTranscript,
  codex: decodeRollout,
  pi: decodePiLog,
  entries: decodeEntry,
};

const Mark = z.object({ wheelhouse: BreakKind });
const decodeMark: Decode = (record) => [{ type: 'break', kind: Mark.parse(record).wheelhouse }];

/** Our own line in a copy, where it goes on from another file. */
export const markLine = (kind: BreakKind): string => `${JSON.stringify({ wheelhouse: kind })}\n`;

export const entriesIn = ({ lines }: LinePage, format: LogFile['format']): PlacedEntry[] =>
  lines.flatMap(({ text, offset }) =>
    decodeLine(text, text.startsWith('{"wheelhouse":') ? decodeMark : DECODERS[format]).map((entry) => ({
      ...entry,
      offset,
    })),
  );

/** What a log says from `start` on, about `bytes` of it. The next read begins at `next`. */
export async function readConversation(
  { path, format, size }: LogFile,
  start: number,
  bytes: number,
): Promise<{ conversation: Conversation; next: number; isLast: boolean }> {
  const conversation = new Conversation();
  for (let end = start; ;) {
    const page = await linesFrom(path, end, PAGE_BYTES, size);
    conversation.add(entriesIn(page, format));
    end = page.end;
    const last = conversation.items.at(-1);
    // A message may go on in pieces, so it is read again with those.
    const next = format === 'entries' && (last?.type === 'message' || last?.type === 'thought') ? last.offset : end;
    if (page.lines.length === 0 || next - start >= bytes)
      return { conversation, next, isLast: page.lines.length === 0 };
  }
}
