import { statSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { coalesced } from '../../shared/lib/serial';
import { oneLine } from '../../shared/lib/text';
import { Timer } from '../foundation/clock/timer';
import { parseJson } from '../foundation/files/files';
import { LineTail } from '../foundation/files/line-tail';
import { watchFile } from '../foundation/files/watch';
import { inBackground } from '../foundation/log/log';
import type { RecordedTurn, WatchedSession } from './watcher';

const LOOK_BACK_BYTES = 2 * 1024 * 1024;
// A watch can stay silent, and subagents' files have none.
const OPEN_TURN_POLL_MS = 2_000;

const Cursor = z.object({ path: z.string(), offset: z.number() });

export interface LogSource {
  path: string;
  configHome: string;
  /** Earlier turns were another process's, whose subagents ended with it. */
  since: number;
}

type LogOwner = Pick<WatchedSession, 'recordsCursor' | 'launch' | 'startedAt'>;

const sourceOf = (path: string, { launch, startedAt }: LogOwner): LogSource => ({
  path,
  configHome: launch.configHome,
  since: startedAt,
});

/** Turns an agent's record lines into turns. */
export interface TurnReader {
  /** Returns the turns that this line changed. */
  add(line: string): RecordedTurn[];
  /** Whether any turn is still being worked on. */
  readonly isBusy: boolean;
  /** For an agent whose subagents keep records of their own. Gives the changed turns with that work counted. */
  withSubagents?(changed: RecordedTurn[], source: LogSource): Promise<RecordedTurn[]>;
}

const KEPT_TOOL_ERRORS = 50;

export type Tokens = NonNullable<RecordedTurn['result']['tokens']>;

export function sumTokens(parts: Iterable<Tokens | null>): Tokens | null {
  const known = [...parts].filter((part) => part !== null);
  const sum = (field: keyof Tokens): number => known.reduce((total, part) => total + part[field], 0);
  return known.length === 0 ? null : { input: sum('input'), cached: sum('cached'), output: sum('output') };
}

export const hookRefusal = (reason: string | undefined): string =>
  reason ? `A hook refused it: ${reason.trim()}` : 'A hook refused it. The terminal says why';

export function noteToolError({ result }: RecordedTurn, text: string): void {
  result.toolErrors = [...(result.toolErrors ?? []), oneLine(text, 300)].slice(0, KEPT_TOOL_ERRORS);
}

/** Follows one conversation's record file, and after a restart takes it up at the oldest turn that was still open. */
export class TurnLog<Reader extends TurnReader> {
  readonly catchUp: () => Promise<void>;
  readonly dispose: () => void;
  readonly #changed = new Map<string, RecordedTurn>();

  constructor(
    readonly path: string,
    readonly reader: Reader,
    session: WatchedSession,
    onRead: () => void = () => undefined,
  ) {
    const stored = parseJson(session.recordsCursor ?? '', Cursor);
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    // A file keeps its name and content when the agent moves it to another folder.
    const isSameFile = stored !== null && basename(stored.path) === basename(path);
    const start = { path, offset: isSameFile ? stored.offset : Math.max(0, size - LOOK_BACK_BYTES) };
    // Stored at once: the app may die before the first turn reaches the file.
    session.report({ recordsCursor: JSON.stringify(start) });
    const tail = new LineTail(path, start);
    const poll = new Timer('read an agent’s records', () => this.catchUp());
    // These outlast a read that fails, whose lines are not read again.
    const changed = this.#changed;
    let startOfWork: number | undefined;
    this.catchUp = coalesced(async () => {
      poll.start(OPEN_TURN_POLL_MS);
      await tail.read((line, offset) => {
        const wasBusy = reader.isBusy;
        for (const turn of reader.add(line)) changed.set(turn.key, turn);
        if (reader.isBusy && !wasBusy) startOfWork = offset;
      });
      const turns = [...changed.values()];
      for (const turn of (await reader.withSubagents?.(turns, sourceOf(path, session))) ?? turns)
        session.reportTurn(turn);
      if (startOfWork !== undefined) session.report({ recordsCursor: JSON.stringify({ path, offset: startOfWork }) });
      for (const turn of turns) if (changed.get(turn.key) === turn) changed.delete(turn.key);
      startOfWork = undefined;
      if (reader.isBusy) poll.start(OPEN_TURN_POLL_MS);
      else poll.cancel();
      session.reportLog(path);
      onRead();
    });
    const stopWatching = watchFile(path, () => inBackground('read an agent’s records', this.catchUp()));
    this.dispose = () => {
      stopWatching();
      poll.dispose();
    };
  }

  /** Reports turns that the reader changed on other evidence than a line. */
  async report(turns: RecordedTurn[]): Promise<void> {
    for (const turn of turns) this.#changed.set(turn.key, turn);
    await this.catchUp();
  }
}

export const cursorPath = ({ recordsCursor }: LogOwner): string | undefined =>
  parseJson(recordsCursor ?? '', Cursor)?.path;

/** The turns from a stored cursor on, in a record that is no longer followed. None for an agent that keeps no record. */
export async function readTurnsFrom(owner: LogOwner, reader: TurnReader | undefined): Promise<RecordedTurn[]> {
  const stored = parseJson(owner.recordsCursor ?? '', Cursor);
  if (!stored || !reader) return [];
  const changed = new Map<string, RecordedTurn>();
  await new LineTail(stored.path, stored).read((line) => {
    for (const turn of reader.add(line)) changed.set(turn.key, turn);
  });
  const turns = [...changed.values()];
  return (await reader.withSubagents?.(turns, sourceOf(stored.path, owner))) ?? turns;
}
