export const LAST_SCREEN_HISTORY_LINES = 2_000;

/** Line ends become the Enter key's, and no escape can close the paste's brackets early. */
export function pasteable(text: string): string {
  return text.replace(/\r?\n/g, '\r').replaceAll('\x1b', '').replaceAll('\0', '');
}
