import { lstat, readdir } from 'node:fs/promises';
import { nullIfMissing } from '../../../foundation/files/files';
import { pathFrom } from '../reach';
import { refuse } from './obstacle';
import { UNCLEAR_GLOB, type Piece } from './words';

const MAX_MATCHES = 1_000;
const MAX_FOLDERS = 1_000;
// Each one multiplies the ways in which a name can fail to match.
const MAX_STARS = 3;
const TOO_WIDE = 'has a glob that reaches too many files to check';

/** One name of a path. It has a pattern if it has a wildcard. */
interface Segment {
  text: string;
  pattern: string;
  wildcards: string[];
}

function segmentsOf(pieces: Piece[]): Segment[] {
  let segment: Segment = { text: '', pattern: '', wildcards: [] };
  const segments = [segment];
  for (const { kind, text } of pieces) {
    (kind === 'wildcard' ? [text] : text.split('/')).forEach((stretch, index) => {
      if (index > 0) segments.push((segment = { text: '', pattern: '', wildcards: [] }));
      segment.text += stretch;
      if (kind === 'wildcard') segment.wildcards.push(stretch);
      segment.pattern +=
        kind === 'wildcard' ? ({ '*': '.*', '?': '.' }[text] ?? text) : stretch.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
    });
  }
  return segments;
}

function matching(names: string[], { text, pattern, wildcards }: Segment): string[] {
  const stars = wildcards.filter((each) => each === '*').length;
  // By the locale, ? is a byte or a character. A name that is not UTF-8 cannot be looked up again.
  const doubtful = stars < wildcards.length ? /[^ -~]/ : /\uFFFD/;
  const isHidden = text.startsWith('.');
  const candidates = names.filter((name) => name.startsWith('.') === isHidden);
  if (stars > MAX_STARS || candidates.some((name) => doubtful.test(name))) refuse(UNCLEAR_GLOB);
  const expression = new RegExp(`^${pattern}$`, 's');
  // Only some shells let it match these.
  if (isHidden && (expression.test('.') || expression.test('..'))) refuse(UNCLEAR_GLOB);
  return candidates.filter((name) => expression.test(name));
}

/** Expands the globs of one command line against the disk, within one budget. */
export class Globs {
  #folders = 0;
  #matches = 0;

  /** The paths that match, as the shell would spell them. */
  async expand(pieces: Piece[], cwd: string): Promise<string[]> {
    const unreadable = (): never => refuse('has a glob in a folder that cannot be read');
    let paths = [''];
    for (const [index, segment] of segmentsOf(pieces).entries()) {
      const found: string[] = [];
      for (const folder of paths.map((path) => (index === 0 ? path : `${path}/`))) {
        if (segment.wildcards.length === 0) {
          found.push(folder + segment.text);
          continue;
        }
        if (++this.#folders > MAX_FOLDERS) refuse(TOO_WIDE);
        const names = await readdir(pathFrom(cwd, folder)).catch(nullIfMissing).catch(unreadable);
        for (const name of names ? matching(names, segment) : []) found.push(folder + name);
        if (this.#matches + found.length > MAX_MATCHES) refuse(TOO_WIDE);
      }
      paths = found;
    }
    const entries = await Promise.all(
      paths.map((path) => lstat(pathFrom(cwd, path)).catch(nullIfMissing).catch(unreadable)),
    );
    const matches = paths.filter((_path, index) => entries[index]).sort();
    this.#matches += matches.length;
    return matches;
  }
}
