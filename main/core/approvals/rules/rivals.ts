// Paths and globs are checked against the disk before anything runs, so an earlier part must not make that check stale.
import { lstat, opendir } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { nullIfMissing } from '../../../foundation/files/files';
import type { Findings } from '../programs/examine';
import { refuse } from '../shell/obstacle';
import type { Step } from '../shell/steps';

const MAX_ENTRIES = 2_000;
/** These only read, whichever names a glob turns out to give them. */
const TAKE_ANY_NAME = ['ls', 'cat', 'head', 'tail', 'wc', 'stat', 'du', 'echo'];
/** Without these, git opens only what is in the working tree, and follows no link there. */
const GIT_OPENS_PATHS = /^(-[a-z]*[CF].*|--no-index|--file(=.*)?|clone|init|worktree|apply)$/;

export interface ExaminedStep extends Step, Findings {
  isReadOnly: boolean;
}

async function mayHoldLink(path: string, seen: { entries: number }): Promise<boolean> {
  const entry = await lstat(path).catch(nullIfMissing);
  if (!entry?.isDirectory()) return entry?.isSymbolicLink() ?? false;
  for await (const each of await opendir(path)) {
    if (each.isSymbolicLink() || ++seen.entries > MAX_ENTRIES) return true;
    if (each.isDirectory() && (await mayHoldLink(`${path}/${each.name}`, seen))) return true;
  }
  return false;
}

async function mayPlaceLink({ traits, files, cwd }: ExaminedStep): Promise<boolean> {
  if (!traits.includes('copies-links')) return traits.includes('makes-links');
  const seen = { entries: 0 };
  for (const { text } of files ?? [])
    if (await mayHoldLink(isAbsolute(text) ? text : `${cwd}/${text}`, seen).catch(() => true)) return true;
  return false;
}

function usesPaths({ argv, files, texts, reads, writes, globs }: ExaminedStep): boolean {
  if (reads.length + writes.length + globs.length > 0 || argv[0] === 'cd') return true;
  if (argv[0] === 'git') return argv.some((word) => GIT_OPENS_PATHS.test(word));
  return Boolean(files?.length) || argv.some((word, at) => word.includes('/') && !texts.includes(at));
}

/** Throws an `Obstacle` if a part depends on files that another part, before or beside it, may change. */
export async function checkRivals(steps: ExaminedStep[]): Promise<void> {
  for (const rival of steps) {
    const affected = steps.filter(({ order, lastRival }) => order !== rival.order && rival.order <= lastRival);
    const changesFiles = !rival.isReadOnly || rival.writes.length > 0;
    if (changesFiles && affected.some(({ globs, argv }) => globs.length > 0 && !TAKE_ANY_NAME.includes(argv[0] ?? '')))
      refuse('has a glob whose matches another part may change first');
    if (affected.some(usesPaths) && (await mayPlaceLink(rival)))
      refuse('uses a path where another part may put a link first');
  }
}
