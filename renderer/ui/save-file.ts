import type { ExportedFile } from '../../shared/contract/fields';

/** A download, for which the desktop app asks where to save it. */
export function saveFile({ name, text }: ExportedFile): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
