// Paths and globs are checked against the disk before anything runs, so an earlier part must not make that check stale.
import type { Dirent } from 'node:fs';
import { lstat, opendir } from 'node:fs/promises';
import { basename } from 'node:path';
import { programName } from '../../../../shared/features/approvals/runs-anything';
import { nullIfMissing } from '../../../foundation/files/files';
import type { Findings } from '../programs/examine';
import { pathFrom } from '../reach';
import { WRITES_FILES } from '../read-only';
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

type Test = (name: string, entry: Pick<Dirent, 'isSymbolicLink'>) => boolean;

async function mayHold(path: string, test: Test, seen: { entries: number }): Promise<boolean> {
  const entry = await lstat(path).catch(nullIfMissing);
  if (!entry?.isDirectory()) return entry !== null && test(basename(path), entry);
  for await (const each of await opendir(path)) {
    if (test(each.name, each) || ++seen.entries > MAX_ENTRIES) return true;
    if (each.isDirectory() && (await mayHold(`${path}/${each.name}`, test, seen))) return true;
  }
  return false;
}

async function mayCopy({ traits, files, cwd }: ExaminedStep, test: Test): Promise<boolean> {
  const seen = { entries: 0 };
  for (const { text } of (traits.includes('copies-links') && files) || [])
    if (await mayHold(pathFrom(cwd, text), test, seen).catch(() => true)) return true;
  return false;
}

const mayPlaceLink = async (step: ExaminedStep): Promise<boolean> =>
  step.traits.includes('makes-links') || mayCopy(step, (_name, entry) => entry.isSymbolicLink());

/** A folder is a bare repository only with a file of this name. */
const isHead = (path: string): boolean => basename(path).toUpperCase() === 'HEAD';

async function mayPlaceRepository(step: ExaminedStep): Promise<boolean> {
  const named = !step.isReadOnly && step.argv.some((word) => WRITES_FILES.test(word)) ? step.argv : [];
  return [...step.writes, ...named].some(isHead) || mayCopy(step, isHead);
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
    if (
      affected.some(({ argv }) => argv.some((word) => programName(word) === 'git')) &&
      (await mayPlaceRepository(rival))
    )
      refuse('runs git where another part may put a bare repository first');
  }
}
