import { statSync } from 'node:fs';
import * as z from 'zod';
import { oneLine } from '../../shared/text';
import { parseJson } from '../system/files';
import { LineTail } from '../system/line-tail';
import { inBackground } from '../system/log';
import { coalesced } from '../system/serial';
import { watchFile } from '../system/watch';
import type { AgentAdapter } from './adapter';
import type { RecordedTurn, WatchedSession } from './watcher';

const LOOK_BACK_BYTES = 2 * 1024 * 1024;

const Cursor = z.object({ path: z.string(), offset: z.number() });

/** Turns an agent's record lines into turns. */
export interface TurnReader {
  /** Returns the turns that this line changed. */
  add(line: string): RecordedTurn[];
  /** Whether any turn is still being worked on. */
  readonly isBusy: boolean;
}

const KEPT_TOOL_ERRORS = 50;

export function noteToolError({ result }: RecordedTurn, text: string): void {
  result.toolErrors = [...(result.toolErrors ?? []), oneLine(text, 300)].slice(0, KEPT_TOOL_ERRORS);
}

/** Follows one conversation's record file, and after a restart takes it up at the oldest turn that was still open. */
export class TurnLog<Reader extends TurnReader> {
  readonly catchUp: () => Promise<void>;
  readonly dispose: () => void;

  constructor(
    readonly path: string,
    readonly reader: Reader,
    session: WatchedSession,
    onRead: () => void = () => undefined,
  ) {
    const stored = parseJson(session.recordsCursor ?? '', Cursor);
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const start = stored?.path === path ? stored : { path, offset: Math.max(0, size - LOOK_BACK_BYTES) };
    // Stored at once: the app may die before the first turn reaches the file.
    session.report({ recordsCursor: JSON.stringify(start) });
    const tail = new LineTail(path, start);
    this.catchUp = coalesced(async () => {
      const changed = new Map<string, RecordedTurn>();
      let startOfWork: number | undefined;
      await tail.read((line, offset) => {
        const wasBusy = reader.isBusy;
        for (const turn of reader.add(line)) changed.set(turn.key, turn);
        if (reader.isBusy && !wasBusy) startOfWork = offset;
      });
      for (const turn of changed.values()) session.reportTurn(turn);
      if (startOfWork !== undefined) session.report({ recordsCursor: JSON.stringify({ path, offset: startOfWork }) });
      onRead();
    });
    this.dispose = watchFile(path, () => inBackground('read an agent’s records', this.catchUp()));
  }
}

/** The turns from a stored cursor on, in a record that is no longer followed. None for an agent that keeps no record. */
export async function readTurnsFrom(cursor: string | null, { conversations }: AgentAdapter): Promise<RecordedTurn[]> {
  const stored = parseJson(cursor ?? '', Cursor);
  const reader = conversations?.newTurnReader?.();
  if (!stored || !reader) return [];
  const turns = new Map<string, RecordedTurn>();
  await new LineTail(stored.path, stored).read((line) => reader.add(line).forEach((turn) => turns.set(turn.key, turn)));
  return [...turns.values()];
}
