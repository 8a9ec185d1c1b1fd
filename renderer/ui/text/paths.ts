/** `path` from `folder` on, or null when it is not inside. */
export function pathWithin(folder: string, path: string): string | null {
  return path.startsWith(folder) && /^[/\\]/.test(path.slice(folder.length)) ? path.slice(folder.length + 1) : null;
}
