import { relative, sep } from 'node:path';
import { minimatch } from 'minimatch';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import { programName } from '../../../../shared/features/approvals/runs-anything';
import { oneLine } from '../../../../shared/lib/text';
import { isWithin } from '../../../foundation/files/files';
import { destinationsOf } from '../reach';
import { startsWith, WRITES_FILES } from '../read-only';
import { commandsIn } from '../shell/command-line';
import type { Act } from './acts';

export const destinationsIn = async ({ paths, cwd }: Act): Promise<string[]> =>
  (await Promise.all(paths.map((path) => destinationsOf(path, cwd)))).flat();

/** A file that is reached by a link counts as the one that it leads to. */
export const filesFrom = async (root: string, act: Act): Promise<string[]> =>
  (await destinationsIn(act)).map((path) => relative(root, path).replaceAll(sep, '/'));

const fits = (file: string, pattern: string, nocase = false): boolean =>
  minimatch(file, pattern, { dot: true, nonegate: true, nocomment: true, nocase });

const isOfDomain = (host: string, domain: string): boolean =>
  domain.startsWith('*.') ? host.endsWith(domain.slice(1)) : host === domain;

export const holdsInOrder = (words: string[], wanted: string[]): boolean =>
  words.reduce((count, word) => count + Number(word === wanted[count]), 0) === wanted.length;

/** The arguments that a program may get in an act: also behind a wrapper or a launcher, or in the script of `sh -c`. */
function argumentsFor(program: string, act: Act): string[][] {
  if (!('argv' in act)) return [];
  const mayRunOthers = act.kind === 'run' && !act.isReadOnly;
  const scripts = act.argv.filter((_word, at) => mayRunOthers && /^-[a-z]*c$/.test(act.argv[at - 1] ?? ''));
  return [act, ...scripts.flatMap(commandsIn)].flatMap(({ argv }) =>
    argv.flatMap((word, at) =>
      (at === 0 || mayRunOthers) && programName(word) === programName(program) ? [argv.slice(at + 1)] : [],
    ),
  );
}

const writesFiles = (act: Act): boolean =>
  act.kind === 'run'
    ? !act.isReadOnly && act.argv.some((word) => WRITES_FILES.test(programName(word)))
    : act.kind === 'edit';

const mayReadFolders = (act: Act): boolean =>
  act.kind === 'run' ? act.traits.includes('searches') : act.kind === 'read' || act.kind === 'mcp';

/** Whether a rule that allows, in that root, is about all of an act. */
export async function covers(match: RuleMatch, act: Act, root: string): Promise<boolean> {
  switch (match.kind) {
    case 'exact':
      return 'argv' in act && act.argv.length === match.argv.length && startsWith(act.argv, match.argv);
    case 'prefix':
      // The order of a glob's matches depends on the locale, so none of them can be one of the rule's words.
      if (act.kind === 'run' && act.globs.some(({ at, count }) => count > 1 && at < match.argv.length)) return false;
      return 'argv' in act && startsWith(act.argv, match.argv);
    case 'edit':
      return act.kind === 'edit' && (await filesFrom(root, act)).every((file) => fits(file, match.pattern));
    case 'fetch':
      return act.kind === 'fetch' && isOfDomain(act.host, match.domain);
    case 'mcp':
      // In Claude Code's name for a tool, a second __ may be part of another server's name.
      if (act.kind !== 'mcp' || act.server !== match.server) return false;
      return match.tool === '*' ? !act.tool.includes('__') : match.tool === act.tool;
    case 'read':
      return act.kind === 'read' && (await destinationsIn(act)).every((path) => isWithin(match.folder, path));
  }
}

/** Whether an exception, in that root, is about any of an act. */
export async function catches(match: RuleMatch, act: Act, root: string): Promise<boolean> {
  switch (match.kind) {
    case 'exact':
    case 'prefix': {
      const [program = '', ...words] = match.argv;
      // An exception for `git push` also holds for `git -C . push`.
      return argumentsFor(program, act).some(
        (args) => holdsInOrder(args, words) && (match.kind === 'prefix' || args.length === words.length),
      );
    }
    case 'edit':
      // On macOS and Windows, a name in another case is the same file.
      return writesFiles(act) && (await filesFrom(root, act)).some((file) => fits(file, match.pattern, true));
    case 'fetch':
      return (
        act.kind === 'fetch' && [act.host, act.host.replace(/:\d+$/, '')].some((host) => isOfDomain(host, match.domain))
      );
    case 'mcp':
      return act.kind === 'mcp' && act.server === match.server && ['*', act.tool].includes(match.tool);
    case 'read':
      return (await destinationsIn(act)).some(
        (path) => isWithin(match.folder, path) || (mayReadFolders(act) && isWithin(path, match.folder)),
      );
  }
}

/** Past its own words, a prefix admits only what is known to neither discard work nor run another program. */
export function unnamedRisk(match: RuleMatch, act: Act): string | null {
  if (match.kind !== 'prefix' || act.kind !== 'run') return null;
  const risks = act.risks.filter(({ at, task = 0 }) => task < match.argv.length && match.argv.length <= at);
  const { at, harm } = risks.find((risk) => risk.harm) ?? risks[0] ?? {};
  if (at === undefined) return null;
  const word = `“${oneLine(act.argv[at] ?? '', 60)}”`;
  return harm
    ? `${harm}, and the rule does not name ${word}`
    : `${word} is not known to be safe, and the rule does not name it`;
}
