import { homedir } from 'node:os';
import { parse, sep } from 'node:path';
import { unescape } from 'node:querystring';
import type { RequestDetail } from '../../../shared/features/approvals/model';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import { isWithin, mayExist } from '../../foundation/files/files';
import { destinationsOf, pathsIn, realLocation } from './reach';
import { examine } from './programs/examine';
import { commandsIn } from './shell/command-line';

const MAX_PATHS = 200;
const NAMED_PATHS = 3;

const HARMLESS = /^\/dev\/(null|zero|u?random|std(in|out|err)|tty)$/;
const PATH_FIELD =
  /(^|_)(paths?|files?|dirs?|directory|directories|folders?|cwd|source|destination)$|(Paths?|Files?|Dir|Directory|Folder)$|^(file(path|_?name)|fileName|workdir)$/;
const MAX_DEPTH = 10;

/** A text of several lines is a file's content, whatever its field is called. */
function pathsInField(name: string, value: unknown, depth: number): string[] {
  if (typeof value === 'string') {
    if (/^file:\/\/\S*$/i.test(value)) return [unescape(value.replace(/^file:\/\/[^/]*/i, ''))];
    return PATH_FIELD.test(name) && (/path/i.test(name) || !value.includes('\n')) ? [value] : [];
  }
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([key, each]) =>
    pathsInField(Array.isArray(value) ? name : key, each, depth + 1),
  );
}

/** The paths in an edit, or in a tool's input. */
export function pathsNamedBy(detail: RequestDetail): string[] {
  if (detail.kind === 'edit') return detail.files.flatMap(({ path, movedTo }) => [path, movedTo ?? path]);
  return detail.kind === 'tool' ? pathsInField('', detail.input, 0) : [];
}

async function inspect(detail: RequestDetail, cwd: string): Promise<{ paths: string[]; dangers: string[] }> {
  if (detail.kind !== 'command') return { paths: pathsNamedBy(detail), dangers: await overwrittenByMoves(detail) };
  const commands = commandsIn(detail.command);
  const findings = await Promise.all(commands.map(({ argv }) => examine(argv, cwd)));
  const words = commands.flatMap(({ argv, targets }, index) => [
    ...argv.filter((_word, at) => at > 0 && !findings[index]?.texts.includes(at)),
    ...targets,
  ]);
  return {
    paths: words.flatMap((word) => pathsIn(word.replace(/^\$(HOME\b|\{HOME\})/, '~'))),
    dangers: findings.flatMap(({ risks }) => risks).flatMap(({ harm }) => harm ?? []),
  };
}

async function overwrittenByMoves(detail: RequestDetail): Promise<string[]> {
  const targets = detail.kind === 'edit' ? detail.files.flatMap(({ movedTo }) => movedTo ?? []) : [];
  const taken = await Promise.all(targets.map(mayExist));
  return taken.includes(true) ? ['Moves a file over one that is there'] : [];
}

/** `/api/users` in a command is likely a route or a pattern, since there is no `/api`. */
function couldExist(path: string): Promise<boolean> {
  const { root } = parse(path);
  return mayExist(root + path.slice(root.length).split(sep)[0]);
}

/** Paths outside the workspace, and commands that are known to do harm. */
export async function hintsFor(detail: RequestDetail, cwd: string, root: string): Promise<string[]> {
  const { paths, dangers } = await inspect(detail, cwd);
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
