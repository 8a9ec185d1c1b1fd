import type { ExportPart } from './fields';

/** Fetches an export a part at a time, so that no message and no process has to hold it all. */
export async function* exportParts(fetch: (after: number) => Promise<ExportPart>): AsyncGenerator<ExportPart> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const part: ExportPart = await fetch(after);
    yield part;
    after = part.next;
  }
}
