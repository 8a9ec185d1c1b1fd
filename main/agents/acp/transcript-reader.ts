import { Entry } from '../../../shared/features/transcripts/model';
import { parseJson } from '../../foundation/files/files';
import { classifyFailure, inPlainWords } from '../api-failure';
import { noteToolError, type TurnReader } from '../turn-log';
import type { RecordedTurn } from '../watcher';

/** Reads turns from the transcript that a holder writes. */
export class TranscriptReader implements TurnReader {
  #turn: RecordedTurn | null = null;
  /** Whether the next piece of text goes on with the last message. */
  #inMessage = false;
  #usedTools = false;

  constructor(private readonly onEntry: (entry: Entry) => void = () => undefined) {}

  get isBusy(): boolean {
    return this.#turn !== null;
  }

  add(line: string): RecordedTurn[] {
    const entry = parseJson(line, Entry);
    if (!entry) return [];
    this.onEntry(entry);
    if (entry.type === 'prompt') {
      const { turnId: key, text, at } = entry;
      const prompt = { text, by: 'person' as const, at, clientId: key };
      this.#turn = { key, prompt, status: 'working', result: { message: null, tokens: null }, updatedAt: at };
    }
    if (entry.type === 'prompt' || entry.type === 'tool') this.#usedTools = entry.type === 'tool';
    const turn = this.#turn;
    if (!turn) return [];
    if (entry.type === 'message') turn.result.message = (this.#inMessage ? turn.result.message : '') + entry.text;
    if (entry.type === 'tool' && entry.call.status === 'failed')
      noteToolError(turn, entry.call.output ?? entry.call.title ?? 'A tool failed.');
    if (entry.type !== 'usage') this.#inMessage = entry.type === 'message';
    if (entry.type === 'start') turn.status = 'interrupted';
    if (entry.type === 'end') [turn.status, turn.result.tokens] = [entry.status, entry.tokens];
    if (entry.type === 'end' && entry.error)
      [turn.error, turn.failure] = [
        inPlainWords(entry.error),
        { ...classifyFailure(entry.error), usedTools: this.#usedTools },
      ];
    if (turn.status !== 'working') this.#turn = null;
    turn.updatedAt = Date.now();
    // A turn is stored each time that it is reported, which is too much for every piece of a message.
    return entry.type === 'message' || entry.type === 'thought' ? [] : [turn];
  }
}
