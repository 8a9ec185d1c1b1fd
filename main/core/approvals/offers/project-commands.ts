import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';
import { toFailure } from '../../../../shared/protocol/errors';
import { parseUserJson, readUserText } from '../../../foundation/files/user-text';
import { CHECKS } from '../programs/runners';

const MAX_BYTES = 1_000_000;
/** In a name or a script, what reaches beyond the checkout. */
const SHIPS =
  /(?<![a-z])(?<!--)(deploy|publish|release|upload|push|migrate|sudo|ssh|scp|rsync|kubectl|terraform|gh-pages|twine)(?![a-z])|--(push|publish|deploy)(?![= ]never)/i;
/** In a name, what never ends, or does more than check. */
const NOT_A_CHECK = /[:_-](watch|dev|serve|ui|fix|update|write|install|clean|prod|production|live|staging)(?![a-z])/;

export interface ProjectCommands {
  /** The name of the file that they are from. */
  file: string;
  matches: RuleMatch[];
  leftOut: { entry: string; why: string }[];
}

type Found = Omit<ProjectCommands, 'file'>;
type Reader = (text: string, names: string[]) => Found;

const all = (kind: 'exact' | 'prefix', lines: string[]): RuleMatch[] =>
  lines.map((line) => ({ kind, argv: line.split(' ') }));
const always = (kind: 'exact' | 'prefix', ...lines: string[]): Found => ({ matches: all(kind, lines), leftOut: [] });

/** The checks among named scripts. One is left out if it ships something, or leads to a script that does. */
function checksAmong(scripts: Map<string, string>, matchesFor: (name: string) => RuleMatch[]): Found {
  function shippingWord(start: string): string | undefined {
    const reached = new Set([start]);
    for (const name of reached) {
      const body = scripts.get(name) ?? '';
      const word = SHIPS.exec(`${name} ${body}`)?.[0];
      if (word) return word;
      for (const called of [`pre${name}`, `post${name}`, ...body.split(/[^\w:.*-]+/)]) {
        // As in `run-s build:*`.
        const stem = /^(\w[^*]*)\*/.exec(called)?.[1];
        const names = stem ? [...scripts.keys()].filter((each) => each.startsWith(stem)) : [called];
        for (const each of names) if (scripts.has(each)) reached.add(each);
      }
    }
    return undefined;
  }
  const found: Found = { matches: [], leftOut: [] };
  for (const name of [...scripts.keys()].filter((each) => CHECKS.test(each) && !NOT_A_CHECK.test(each))) {
    const word = shippingWord(name);
    if (word) found.leftOut.push({ entry: name, why: `It may do more than check or build: it leads to “${word}”.` });
    else found.matches.push(...matchesFor(name));
  }
  return found;
}

const Package = z.object({
  packageManager: z.string().catch(''),
  scripts: z.record(z.string(), z.unknown()).catch({}),
});

function readPackage(text: string): { packageManager: string; scripts: Map<string, string> } {
  const { packageManager = '', scripts = {} } = Package.safeParse(parseUserJson(text, 'It')).data ?? {};
  return {
    packageManager,
    scripts: new Map(Object.entries(scripts).map(([name, body]) => [name, JSON.stringify(body)])),
  };
}

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

const packageScripts: Reader = (text, names) => {
  const { packageManager, scripts } = readPackage(text);
  const locked = Object.entries(LOCK_FILES).find(([file]) => names.includes(file))?.[1];
  const manager = /^(npm|pnpm|yarn|bun)(?=@|$)/.exec(packageManager)?.[0] ?? locked ?? 'npm';
  return checksAmong(scripts, (name) => {
    // `bun build` and `yarn check` are those programs' own commands, and npm has a short form only for `test`.
    const hasShortForm = name === 'test' || (/^(pnpm|yarn)$/.test(manager) && name !== 'check');
    return all('prefix', [...(hasShortForm ? [`${manager} ${name}`] : []), `${manager} run ${name}`]);
  });
};

/** Its names, then its prerequisites and recipe. */
const TARGET = /^(\w[\w .-]*):(?!:?=)(.*(?:\n(?:[\t #].*|(?=\n)))*)/gm;

/** Exact, since a further argument would be a further target. */
function targetsOf(program: string): Reader {
  return (text) => {
    const targets = new Map<string, string>();
    for (const [, head = '', body] of text.replace(/\r\n?/g, '\n').matchAll(TARGET)) {
      const names = head.trim().split(/ +/);
      for (const name of program === 'just' ? names.slice(0, 1) : names)
        targets.set(name, `${targets.get(name) ?? ''} ${body?.replace(/#.*/g, '')}`);
    }
    return checksAmong(targets, (name) => all('exact', [`${program} ${name}`]));
  };
}

const PYTHON_TOOLS = {
  pytest: ['pytest'],
  ruff: ['ruff check', 'ruff format --check'],
  mypy: ['mypy'],
  pyright: ['pyright'],
  flake8: ['flake8'],
};

const pythonTools: Reader = (text, names) => {
  const launchers = names.includes('uv.lock') ? ['uv run '] : names.includes('poetry.lock') ? ['poetry run '] : [];
  const lines = Object.entries(PYTHON_TOOLS).flatMap(([tool, commands]) => {
    if (!new RegExp(`^[^#\\n]*\\b${tool}\\b`, 'm').test(text)) return [];
    const starts = ['', ...launchers, ...(tool === 'pytest' ? ['python -m ', 'python3 -m '] : [])];
    return commands.flatMap((command) => starts.map((start) => start + command));
  });
  return always('prefix', ...lines);
};

function jvmTasks(program: string, wrapper: string, tasks: string[]): Reader {
  return (_text, names) =>
    always('exact', ...tasks.map((task) => `${names.includes(wrapper) ? `./${wrapper}` : program} ${task}`));
}

const READERS: [file: RegExp, read: Reader][] = [
  [/^package\.json$/, packageScripts],
  [/^(GNUm|M|m)akefile$/, targetsOf('make')],
  [/^\.?justfile$/i, targetsOf('just')],
  [
    /^Cargo\.toml$/,
    () => always('prefix', 'cargo test', 'cargo check', 'cargo clippy', 'cargo build', 'cargo fmt --check'),
  ],
  [/^go\.mod$/, () => always('prefix', 'go test', 'go vet', 'go build')],
  [/^(pyproject\.toml|setup\.cfg|tox\.ini|pytest\.ini|requirements[\w-]*\.txt)$/, pythonTools],
  [/^mix\.exs$/, () => always('prefix', 'mix test', 'mix compile', 'mix format --check-formatted')],
  [/^\.rspec$/, () => always('prefix', 'bundle exec rspec')],
  [/^\.rubocop\.yml$/, () => always('prefix', 'bundle exec rubocop')],
  [/^composer\.json$/, (text) => checksAmong(readPackage(text).scripts, (name) => all('prefix', [`composer ${name}`]))],
  [/^deno\.jsonc?$/, () => always('prefix', 'deno test', 'deno lint', 'deno check')],
  [/^Package\.swift$/, () => always('prefix', 'swift test', 'swift build')],
  [/\.(slnx?|[cf]sproj)$/, () => always('prefix', 'dotnet test', 'dotnet build')],
  [/^build\.gradle(\.kts)?$/, jvmTasks('gradle', 'gradlew', ['test', 'check', 'build'])],
  [/^pom\.xml$/, jvmTasks('mvn', 'mvnw', ['test', 'compile'])],
];

/** The commands that test, lint, type-check and build the project in a folder, by the files at its top. */
export async function projectCommands(folder: string): Promise<ProjectCommands[]> {
  const names = (await readdir(folder)).sort();
  async function readFrom(file: string, read: Reader): Promise<ProjectCommands> {
    try {
      const found = await stat(join(folder, file));
      if (!found.isFile() || found.size > MAX_BYTES) throw new Error('It is not a plain file of at most 1 MB.');
      return { file, ...read(await readUserText(join(folder, file), 'It'), names) };
    } catch (error) {
      return { file, matches: [], leftOut: [{ entry: 'The whole file', why: toFailure(error).message }] };
    }
  }
  return Promise.all(
    READERS.flatMap(([pattern, read]) =>
      names.filter((name) => pattern.test(name)).map((name) => readFrom(name, read)),
    ),
  );
}
