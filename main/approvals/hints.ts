import { access } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, parse, sep } from 'node:path';
import type { RequestDetail } from '../../shared/model/approval';
import { oneLine, revealInvisible } from '../../shared/text';
import { isWithin } from '../system/files';
import { commandsIn } from './command-line';
import { destinationsOf, pathsIn, realLocation } from './reach';

const MAX_PATHS = 200;
const NAMED_PATHS = 3;

const WRAPPERS = ['sudo', 'doas', 'env', 'command', 'exec', 'nohup', 'time', 'xargs'];
const HARMLESS = /^\/dev\/(null|zero|u?random|std(in|out|err)|tty)$/;
const PATH_FIELD = /(^|_)(paths?|file|dir|directory|directories|cwd)$|(Path|Dir)$|^(filepath|workdir)$/;

/** Each is tried on one command, as its words joined by spaces. */
const DESTRUCTIVE: [RegExp, string][] = [
  [/^rm (.* )?(-[a-zA-Z]*[rR][a-zA-Z]*|--recursive)( |$)/, 'Deletes folders with everything in them'],
  [/^find .* -(delete|exec rm)( |$)/, 'Deletes the files that it finds'],
  [/^(shred|wipefs|mkfs[.\w]*|truncate) |^dd (.* )?of=/, 'Overwrites data beyond recovery'],
  [/^(chmod|chown) (.* )?(-[a-z]*R|--recursive)/, 'Changes who may use a whole folder'],
  [/^git (.* )?(reset (.* )?--hard|checkout (.* )?(--|-f|\.)|stash (drop|clear))( |$)/, 'Discards uncommitted work'],
  [/^git (-C \S+ )?restore (?!--staged )/, 'Discards uncommitted work'],
  [/^git (.* )?clean (.* )?(-[a-zA-Z]*f|--force)/, 'Deletes untracked files'],
  [/^git (.* )?push (.* )?(-f|--force\S*|-d|--delete|--mirror|[+:]\S+)( |$)/, 'Overwrites history on a remote'],
  [/^git (.* )?branch (.* )?-D( |$)/, 'Deletes a branch, merged or not'],
  [/\b(drop (table|database|schema)|truncate table)\b|^dropdb /i, 'Deletes data from a database'],
  [/^(kubectl (.* )?delete|terraform (.* )?destroy|docker (system|volume) (prune|rm))( |$)/, 'Deletes infrastructure'],
];

export function dangersOf(argv: string[]): string[] {
  const start = argv.findIndex((word) => !WRAPPERS.includes(basename(word)) && !/^-|^\w+=/.test(word));
  const text = [basename(argv[start] ?? ''), ...argv.slice(start + 1)].join(' ').slice(0, 500);
  return [
    ...(['sudo', 'doas'].includes(argv[0] ?? '') ? ['Runs as root'] : []),
    ...DESTRUCTIVE.filter(([pattern]) => pattern.test(text)).map(([, hint]) => hint),
  ];
}

function inspect(detail: RequestDetail): { paths: string[]; dangers: string[] } {
  if (detail.kind === 'edit')
    return { paths: detail.files.flatMap(({ path, movedTo }) => [path, movedTo ?? path]), dangers: [] };
  if (detail.kind === 'tool') {
    const fields = Object.entries<unknown>(Object(detail.input) as Record<string, unknown>);
    const paths = fields
      .flatMap(([name, value]) => (PATH_FIELD.test(name) ? [value].flat() : []))
      .filter((value) => typeof value === 'string');
    return { paths, dangers: [] };
  }
  const commands = detail.kind === 'command' ? commandsIn(detail.command) : [];
  const words = commands.flatMap(({ argv, targets }) => [...argv.slice(1), ...targets]);
  return {
    paths: words.flatMap((word) => pathsIn(word.replace(/^\$(HOME\b|\{HOME\})/, '~'))),
    dangers: commands.flatMap(({ argv }) => dangersOf(argv)),
  };
}

/** `/api/users` in a command is likely a route or a pattern, since there is no `/api`. */
function couldExist(path: string): Promise<boolean> {
  const { root } = parse(path);
  return access(root + path.slice(root.length).split(sep)[0]).then(
    () => true,
    () => false,
  );
}

/** Paths outside the workspace, and plainly destructive commands. */
export async function hintsFor(detail: RequestDetail, cwd: string, root: string): Promise<string[]> {
  const { paths, dangers } = inspect(detail);
  const from = await realLocation(cwd);
  const candidates = [...new Set(paths)].filter((path) => !HARMLESS.test(path)).slice(0, MAX_PATHS);
  const reached = await Promise.all(candidates.map((path) => destinationsOf(path, from)));
  const outside: string[] = [];
  for (const path of new Set([from, ...reached.flat()])) {
    // From a folder that is outside, every word would lead outside.
    if (isWithin(root, path) || outside.some((named) => isWithin(named, path))) continue;
    if (detail.kind !== 'command' || (await couldExist(path))) outside.push(path);
  }
  const named = outside
    .slice(0, NAMED_PATHS)
    .map((path) => (isWithin(homedir(), path) ? `~${path.slice(homedir().length)}` : path))
    .map((path) => revealInvisible(oneLine(path, 200)));
  const more = outside.length > NAMED_PATHS ? ` and ${outside.length - NAMED_PATHS} more` : '';
  return [...new Set(dangers), ...(named.length > 0 ? [`Outside the workspace: ${named.join(', ')}${more}`] : [])];
}
