import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfMissing } from '../../foundation/files/files';
import { NotificationParser } from './parser';

/** Takes the files that `spool-writer.ts` describes. */
export class SpoolReader {
  /** Only those that wait for more chunks. */
  readonly #parsers = new Map<string, NotificationParser>();

  constructor(private readonly folder: string) {}

  /** Hands over each terminal's latest notification. Its files go only after that, so a crash loses none. */
  async drain(take: (terminal: string, text: string) => void): Promise<void> {
    const names = ((await readdir(this.folder).catch(nullIfMissing)) ?? [])
      .filter((name) => /^[\w-]+\.\d+$/.test(name))
      .sort((a, b) => Number(a.split('.')[1]) - Number(b.split('.')[1]));
    const latest = new Map<string, string>();
    for (const name of names) {
      const [terminal = ''] = name.split('.');
      const parser = this.#parsers.get(terminal) ?? new NotificationParser();
      const sequences = await readFile(join(this.folder, name)).catch(nullIfMissing);
      const text = sequences && parser.read(sequences).at(-1);
      if (text) latest.set(terminal, text);
      if (parser.isWaiting) this.#parsers.set(terminal, parser);
      else this.#parsers.delete(terminal);
    }
    for (const [terminal, text] of latest) take(terminal, text);
    await Promise.all(names.map((name) => rm(join(this.folder, name), { force: true })));
  }
}
