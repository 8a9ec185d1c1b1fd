import type { ExportedFile } from '../../shared/contract/fields';

/** A download, for which the desktop app asks where to save it. */
export function saveFile({ name, text }: { name: string; text: string | Blob }): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Each part becomes a blob as it comes, which the browser keeps outside the page's heap. */
export async function saveParts(parts: AsyncIterable<ExportedFile>): Promise<void> {
  let file = { name: '', text: new Blob() };
  for await (const { name, text } of parts) file = { name, text: new Blob([file.text, text]) };
  saveFile(file);
}
