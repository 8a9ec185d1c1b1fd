export interface FileReference {
  path: string;
  line?: number;
  column?: number;
  /** Its place in the text, with the line and column. */
  start: number;
  end: number;
}

const CANDIDATE = new RegExp(
  [
    // A Python traceback.
    String.raw`(?<=File ")(?<quoted>[^"]+)", line (?<quotedLine>\d{1,9})`,
    // Routes of web frameworks have such parts as `[id]`, `(shop)` and `$id`.
    String.raw`(?<path>(?:[A-Za-z]:(?=[/\\]))?(?:[\p{L}\p{N}\p{M}_.~@+$/\\-]|(?<=[/\\])\[+[\w.-]+\]+|(?<=[/\\])\([\w.-]+\)(?=[/\\]))+)` +
      String.raw`(?::(?<line>\d{1,9})(?::(?<column>\d{1,9}))?|\((?<inBrackets>\d{1,9}), ?(?<second>\d{1,9})\))?`,
  ].join('|'),
  'gu',
);
const LOOKS_LIKE_A_FILE = /[/\\]|\.\p{L}/u;
const WEB_ADDRESS = /\bhttps?:\/\/\S+/g;

/** What could be a file in a line of output. Whether it is one, only the disk can tell. */
export function fileReferencesIn(text: string): FileReference[] {
  const withoutAddresses = text.replace(WEB_ADDRESS, (address) => ' '.repeat(address.length));
  return [...withoutAddresses.matchAll(CANDIDATE)].flatMap(({ 0: whole, index: start, groups = {} }) => {
    const line = Number(groups.quotedLine ?? groups.line ?? groups.inBrackets) || undefined;
    const column = Number(groups.column ?? groups.second) || undefined;
    // A sentence's full stop is no part of it.
    const path = groups.quoted ?? (line ? groups.path : groups.path?.replace(/\.+$/, '')) ?? '';
    const isLikely = /\p{L}/u.test(path) && (line !== undefined || LOOKS_LIKE_A_FILE.test(path));
    return isLikely ? [{ path, line, column, start, end: start + (line ? whole : path).length }] : [];
  });
}
