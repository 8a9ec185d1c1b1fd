import type { SessionId } from '../../../shared/contract/ids';
import { textOf } from '../../../shared/features/transcripts/conversation';
import { readConversation, type LogFile } from '../../agents/registry/logs';
import type { Database } from '../../foundation/store/database';
import { prepared } from '../../foundation/store/prepared';
import { MAX_LENGTH } from './documents';
import type { TextIndex } from './text-index';

/** Each step is one transaction, so a long log that is cut off is taken up where it was. */
const STEP_BYTES = 2 * 1024 * 1024;

type Transcript = LogFile & { id: string; sessionId: SessionId; thread: string; lastActivityAt: number };

const placeId = (thread: string, offset: number): string => `${thread}/${offset}`;

export function parsePlace(sourceId: string): { offset: number; thread?: string } {
  const [thread, offset] = sourceId.split('/');
  return { offset: Number(offset), thread: thread || undefined };
}

/** Indexes what the transcripts have gained. They only grow. */
export async function indexTranscripts(store: Database, db: Database, index: TextIndex): Promise<void> {
  const all = 'SELECT transcripts.*, lastActivityAt FROM transcripts JOIN sessions ON sessions.id = sessionId';
  const progress = prepared<[string], { size: number; next: number }>(db, 'SELECT * FROM transcripts WHERE id = ?');
  for (const transcript of prepared<[], Transcript>(store, all).all()) {
    const { id, sessionId, thread, size, lastActivityAt } = transcript;
    const done = progress.get(id) ?? { size: 0, next: 0 };
    if (done.size === size) continue;
    for (let [start, isDone] = [done.size > size ? 0 : done.next, false]; !isDone;) {
      const { conversation, next, isLast } = await readConversation(transcript, start, STEP_BYTES);
      const places = new Map<number, { at: number; text: string }>();
      let at = lastActivityAt;
      for (const item of conversation.items) {
        if (item.type === 'prompt') at = item.at;
        const text = [places.get(item.offset)?.text ?? [], textOf(item)].flat().join('\n');
        if (text.trim()) places.set(item.offset, { at, text: text.slice(0, MAX_LENGTH) });
      }
      db.transaction(() => {
        for (const [offset, place] of places) index.putPlace(sessionId, placeId(thread, offset), place.at, place.text);
        prepared(db, 'REPLACE INTO transcripts VALUES (?, ?, ?, ?)').run(id, sessionId, isLast ? size : next, next);
      })();
      [start, isDone] = [next, isLast];
    }
  }
}
