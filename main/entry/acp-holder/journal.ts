import { openSync, writeSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { WriteStream } from 'node:tty';
import type { Entry } from '../../../shared/features/transcripts/model';
import { revealInvisible } from '../../../shared/lib/text';
import { platform } from '../../platform/platform';

const terminal = new WriteStream(platform.shell.terminalStreams()[1]);

const RETRY_MS = 1_000;
const MAX_UNWRITTEN_BYTES = 1024 * 1024;

/** Writes the transcript file, and the gist of it to the terminal for `session read` and `session attach`. */
export class Journal {
  readonly #file: number;
  readonly #titles = new Map<string, string>();
  #midLine = false;
  #unwritten: Buffer[] = [];

  constructor(path: string) {
    this.#file = openSync(path, 'a', 0o600);
    // The last holder may have died in mid-line.
    this.#append('\n');
  }

  add(entry: Entry): void {
    this.#append(`${JSON.stringify(entry)}\n`);
    if (entry.type === 'message') this.#write(entry.text);
    else if (entry.type === 'prompt') this.printLine(`\n❯ ${entry.text}`);
    else if (entry.type === 'notice') this.printLine(entry.text);
    else if (entry.type === 'end') this.printLine(`(${entry.error ?? entry.status})`);
    else if (entry.type === 'tool') this.#printCall(entry);
    if (entry.type === 'end') this.#titles.clear();
  }

  printLine(text: string): void {
    this.#write(`${this.#midLine ? '\n' : ''}${text}\n`);
  }

  async untilThereIsRoom(): Promise<void> {
    if (this.#unwritten.reduce((sum, { length }) => sum + length, 0) <= MAX_UNWRITTEN_BYTES) return;
    this.printLine('The disk is full. The agent is held until there is room for its transcript.');
    await this.untilWritten();
  }

  async untilWritten(): Promise<void> {
    while (this.#unwritten.length > 0) await delay(RETRY_MS);
  }

  #append(text: string): void {
    if (this.#unwritten.push(Buffer.from(text)) === 1) this.#flush();
  }

  /** A full disk must not end the agent, so what it refuses waits here. */
  #flush(): void {
    let bytes = Buffer.concat(this.#unwritten);
    try {
      while (bytes.length > 0) bytes = bytes.subarray(writeSync(this.#file, bytes));
      this.#unwritten = [];
    } catch {
      this.#unwritten = [bytes];
      setTimeout(() => this.#flush(), RETRY_MS);
    }
  }

  #printCall({ call: { id, title, status, permission } }: Extract<Entry, { type: 'tool' }>): void {
    if (title) this.#titles.set(id, title);
    if (permission === 'asked') this.printLine(`? ${this.#titles.get(id)} (answer in Wheelhouse)`);
    else if (status === 'completed' || status === 'failed') this.printLine(`• ${this.#titles.get(id)} (${status})`);
  }

  #write(text: string): void {
    terminal.write(revealInvisible(text));
    this.#midLine = !text.endsWith('\n');
  }
}
