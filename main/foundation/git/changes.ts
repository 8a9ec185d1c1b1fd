import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { hunksIn, type Hunk } from '../../../shared/lib/hunks';
import type { Git } from './git';
import { literal, MODES, toEntry } from './objects';

const MAX_LINES_OF_FILE = 5_000;
const MAX_LINES = 50_000;
// Windows allows 32,000 characters in a command line.
const MAX_PATHS_LENGTH = 24_000;
// The user's settings must not change the format, or run their converters.
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--no-relative', '--submodule=short'];
const SETTINGS = ['core.bigFileThreshold=1m', 'diff.suppressBlankEmpty=false', 'diff.interHunkContext=0'];

/** Reads the output of `git diff --raw --numstat -z`: every file's status, then every file's counts. */
function parseSummary(output: string): ChangedFile[] {
  const words = output.split('\0').values();
  const next = (): string => words.next().value ?? '';
  const files: ChangedFile[] = [];
  let word = next();
  for (; word.startsWith(':'); word = next()) {
    const [oldMode, newMode, oldId, newId, [status] = ''] = word.slice(1).split(' ');
    const blobs = { before: toEntry(oldMode, oldId)?.id ?? null, after: toEntry(newMode, newId)?.id ?? null };
    const movedFrom = status === 'R' ? next() : null;
    const change = status === 'A' ? 'create' : status === 'D' ? 'delete' : 'edit';
    const [couldRun, canRun] = [oldMode, newMode].map((mode) => mode === MODES.executable.toString(8));
    const mode = couldRun !== canRun && change === 'edit' && { executable: canRun };
    files.push({ path: next(), movedFrom, change, added: 0, removed: 0, diff: [], blobs, ...mode });
  }
  for (const file of files) {
    const [added, removed] = word.split('\t');
    if (added === '-') file.diff = null;
    else Object.assign(file, { added: Number(added), removed: Number(removed) });
    // A move repeats its two paths.
    for (let left = file.movedFrom === null ? 1 : 3; left > 0; left--) word = next();
  }
  return files;
}

/** Each file's hunks. A file that became a link has two patches under one heading. */
function parsePatch(patch: string): string[][] {
  const diffs = new Map<string, string[]>();
  for (const part of patch ? patch.split(/\n(?=diff --git )/) : []) {
    const [heading = '', ...lines] = part.split('\n');
    const start = lines.findIndex((line) => line.startsWith('@@'));
    diffs.set(heading, [...(diffs.get(heading) ?? []), ...(start < 0 ? [] : lines.slice(start))]);
  }
  return [...diffs.values()];
}

/** The diffs of the files that git lists for these pathspecs, in its order. */
async function patchOf(git: Git, range: string[], pathspecs: string[]): Promise<string[][]> {
  return parsePatch(await git.run([...DIFF, '-M', '-U3', ...range, '--', ...pathspecs]));
}

const pathsOf = (files: ChangedFile[]): string[] => [
  ...new Set(files.flatMap(({ path, movedFrom }) => [path, movedFrom ?? path])),
];

const fitsInCommand = (files: ChangedFile[]): boolean => pathsOf(files).join(' '.repeat(20)).length < MAX_PATHS_LENGTH;

/** What differs between two commits or trees. With `only`, just those paths, which may then have longer diffs. */
export async function changedFiles(plain: Git, from: string, to: string, only: string[] = []): Promise<ChangedFile[]> {
  const git = plain.with(...SETTINGS);
  const summary = [...DIFF, '-M', '--raw', '--no-abbrev', '--numstat', '-z', from, to, '--', ...only.map(literal)];
  const files = parseSummary(await git.run(summary));
  let room = MAX_LINES;
  const fitting = new Set(
    files.filter(({ added, removed }) => {
      const fits = added + removed <= Math.min(only.length > 0 ? MAX_LINES : MAX_LINES_OF_FILE, room);
      if (fits) room -= added + removed;
      return fits;
    }),
  );
  const tooLong = files.filter((file) => !fitting.has(file));
  const diffs = new Map<ChangedFile, string[] | undefined>();
  async function read(some: ChangedFile[], pathspecs: string[]): Promise<void> {
    if (some.length === 0) return;
    const patch = await patchOf(git, [from, to], pathspecs);
    // Among fewer paths git may pair moves otherwise, and no diff must stand under another file's name.
    if (patch.length === some.length) some.forEach((file, index) => diffs.set(file, patch[index]));
  }
  if (fitsInCommand(tooLong)) {
    const exclusions = pathsOf(tooLong).map((path) => `:(exclude,literal)${path}`);
    await read([...fitting], [...(only.length > 0 ? only.map(literal) : ['.']), ...exclusions]);
  } else {
    let first = [...fitting];
    while (!fitsInCommand(first)) first = first.slice(0, first.length / 2);
    await read(first, pathsOf(first).map(literal));
  }
  return files.map((file) => ({ ...file, diff: file.diff && (diffs.get(file) ?? null) }));
}

/** The hunks between two blobs, with no context. Null when either is binary or very large. */
export async function blobHunks(git: Git, before: string, after: string): Promise<Hunk[] | null> {
  if (before === after) return [];
  const hunks = hunksIn((await git.with(...SETTINGS).run([...DIFF, '-U0', before, after])).split('\n'));
  return hunks.length > 0 ? hunks : null;
}
