import { isAbsolute } from 'node:path';
import type { SessionId } from '../../../../shared/contract/ids';
import type { RequestDetail } from '../../../../shared/features/approvals/model';
import type { Environment } from '../../../platform/run';
import { pathsNamedBy } from '../hints';
import { examine } from '../programs/examine';
import { pathFrom, pathsIn, realLocation } from '../reach';
import { isReadOnly } from '../read-only';
import { scriptOf } from '../shell/command-line';
import { obstacleOf, refuse } from '../shell/obstacle';
import { stepsOf, type Step } from '../shell/steps';
import { usesBareRepository } from './bare-repository';
import { checkRivals, type ExaminedStep } from './rivals';
import { checkShadowing } from './shadowing';

const MAX_PATHS = 2_000;
const TOO_MANY_PATHS = 'has too many arguments to check';
/** Options that change neither what runs nor with which rights. */
const HARMLESS_OPTIONS = ['timeout', 'run_in_background', 'is_background'];
export const SUBSTITUTION = /\$[({]|`/;

export interface Asked {
  detail: RequestDetail;
  cwd: string;
  /** The folder that a rule drafted from it would be for. */
  root: string;
  agent: string;
  sessionId: SessionId | null;
  settingsFolders: string[];
  environment: Environment;
}

/** One thing that a request would do. `cwd` is a real path. */
export type Act = { cwd: string } & (
  | ({ kind: 'run'; paths: string[] } & Pick<ExaminedStep, 'argv' | 'globs' | 'isReadOnly' | 'risks' | 'traits'>)
  | { kind: 'enter'; argv: string[]; paths: string[] }
  | { kind: 'edit' | 'read' | 'input'; paths: [string] }
  | { kind: 'fetch'; host: string; paths: [] }
  | { kind: 'mcp'; server: string; tool: string; paths: string[] }
);

async function examineStep(step: Step): Promise<ExaminedStep> {
  const { argv, cwd, globs } = step;
  const findings = await examine(argv, cwd);
  const globAt = (place: number): Step['globs'][number] | undefined =>
    globs.find(({ at, count }) => at <= place && place < at + count);
  // The order of a glob's matches depends on the locale.
  if (!findings.isAllText && findings.texts.some((at) => (globAt(at)?.count ?? 1) > 1))
    refuse('has a glob where a pattern or a script belongs');
  if (step.hasInput && findings.traits.includes('obeys-input'))
    refuse('feeds a program that does what its input says, which no rule has seen');
  if (await usesBareRepository(argv, cwd)) refuse('runs git in a bare repository, whose settings can name a program');
  const texts = findings.texts.filter((at) => !globAt(at));
  // Builtins such as `test -v`, and programs such as make, run a substitution even when it was quoted.
  if (argv.some((word, at) => SUBSTITUTION.test(word) && !texts.includes(at))) refuse('has a substitution');
  return { ...step, ...findings, texts, isReadOnly: isReadOnly(argv, findings) };
}

/** A program that is given by its full path is the rule's own choice, and may be anywhere. */
function pathsOf({ argv, texts, implied, folders, isReadOnly }: ExaminedStep): string[] {
  const [program = ''] = argv;
  const named = argv.filter((word, at) => at > 0 && !texts.includes(at) && !(isReadOnly && word === '/dev/null'));
  const given = [...named.flatMap(pathsIn), ...implied];
  const paths = new Set([...(program.includes('/') && !isAbsolute(program) ? [program] : []), ...given]);
  if (folders.length * given.length > MAX_PATHS) refuse(TOO_MANY_PATHS);
  let folder = '.';
  for (const entered of folders) {
    folder = pathFrom(folder, entered);
    for (const path of given) paths.add(pathFrom(folder, path));
  }
  return [...paths];
}

function actsOfStep(step: ExaminedStep): Act[] {
  const { cwd, argv, globs, risks, traits, isReadOnly, enters } = step;
  return [
    enters.length > 0
      ? { kind: 'enter', cwd, argv, paths: enters }
      : { kind: 'run', cwd, argv, globs, risks, traits, isReadOnly, paths: pathsOf(step) },
    ...step.reads.map((path): Act => ({ kind: 'input', cwd, paths: [path] })),
    ...step.writes.map((path): Act => ({ kind: 'edit', cwd, paths: [path] })),
  ];
}

async function actsOfCommand(
  detail: Extract<RequestDetail, { kind: 'command' }>,
  asked: Asked,
): Promise<Act[] | string> {
  const [option] =
    Object.entries(detail.options).find(([name, value]) => value && !HARMLESS_OPTIONS.includes(name)) ?? [];
  if (option) return `It also sets ${option}`;
  try {
    const steps = await Promise.all((await stepsOf(scriptOf(detail), asked.cwd, asked.environment)).map(examineStep));
    const acts = steps.flatMap(actsOfStep);
    if (acts.flatMap(({ paths }) => paths).length > MAX_PATHS) refuse(TOO_MANY_PATHS);
    await checkRivals(steps);
    await checkShadowing(steps, asked.root, asked.environment.PATH);
    return acts;
  } catch (error) {
    return `The command ${obstacleOf(error)}`;
  }
}

/** Parsers of addresses disagree about backslashes, blanks and user names. */
export function hostOf(address: string): string | null {
  const url = /^https?:\/\/[^/?#\\@\s]+([/?#]|$)/i.test(address) && URL.canParse(address) ? new URL(address) : null;
  return url && url.host.replace(/\.(?=:|$)/, '');
}

function actsOfTool(detail: Extract<RequestDetail, { kind: 'tool' }>, cwd: string): Act[] | string {
  const { access, server, tool } = detail;
  if (server !== undefined) {
    const paths = pathsNamedBy(detail);
    return paths.length > MAX_PATHS ? `It ${TOO_MANY_PATHS}` : [{ kind: 'mcp', cwd, server, tool, paths }];
  }
  if (access?.kind === 'read') return access.paths.map((path) => ({ kind: 'read', cwd, paths: [path] }));
  if (!access) return 'Rules cover commands, edits, reads, web fetches and MCP tools, and this is none of them';
  const host = hostOf(access.url);
  return host ? [{ kind: 'fetch', cwd, host, paths: [] }] : 'Its address is not a plain http or https one';
}

/** What a request comes to, in the terms of rules. A string says why no rule can cover it. */
export async function actsOf(asked: Asked): Promise<Act[] | string> {
  const { detail } = asked;
  if (detail.kind === 'command') return actsOfCommand(detail, asked);
  const cwd = await realLocation(asked.cwd);
  if (detail.kind === 'tool') return actsOfTool(detail, cwd);
  if (detail.kind !== 'edit') return 'Rules never answer a question or approve a plan';
  if (detail.files.length === 0) return 'It names no file';
  if (detail.files.some(({ change, movedTo }) => change === 'delete' || movedTo !== undefined))
    return 'It deletes or moves a file';
  return detail.files.map(({ path }) => ({ kind: 'edit', cwd, paths: [path] }));
}
