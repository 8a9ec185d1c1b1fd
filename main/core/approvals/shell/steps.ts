import { homedir } from 'node:os';
import { delimiter, isAbsolute, resolve } from 'node:path';
import { oneLine } from '../../../../shared/lib/text';
import { mayExist } from '../../../foundation/files/files';
import { platform } from '../../../platform/platform';
import type { Environment } from '../../../platform/run';
import { isNetworkPath, withDrive } from '../../../platform/windows-paths';
import { realLocation, walk } from '../reach';
import { changesShell } from './builtins';
import { Globs } from './globs';
import { refuse } from './obstacle';
import { commandsOf, type Script, type SimpleCommand } from './script';
import { textOf, type Piece } from './words';

const MAX_FOLDERS = 8;

/** One simple command as the shell would run it in one folder. */
export interface Step {
  /** A real path. */
  cwd: string;
  argv: string[];
  /** Each glob's place in `argv`, and how many words it became. */
  globs: { at: number; count: number; pattern: string }[];
  reads: string[];
  writes: string[];
  /** Whether it is fed by a pipe, a file or a here-document. */
  hasInput: boolean;
  /** For `cd`: the real folders that it may lead to. */
  enters: string[];
  /** Its command's place in the line, and that of the last command that may run before or beside it. */
  order: number;
  lastRival: number;
}

/** Where the shell may be after a command, as it spells that: `cd ..` goes back along a link. */
interface Folders {
  succeeded: string[];
  failed: string[];
}

/** The pipeline that a command is in. */
interface Piping {
  hasInput: boolean;
  hasOutput: boolean;
  /** The place of the pipeline's last command. */
  lastRival: number;
  /** zsh runs a pipeline's last command in the shell itself, and bash does not. */
  mayChangeFolder: boolean;
}

const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];

class Walker {
  readonly steps: Step[] = [];
  readonly #globs = new Globs();
  readonly #commands: SimpleCommand[];

  constructor(
    script: Script,
    private readonly environment: Environment,
  ) {
    this.#commands = commandsOf(script);
  }

  async visit(script: Script, from: string[], piping: Piping): Promise<Folders> {
    if (from.length > MAX_FOLDERS) refuse('changes folder too often to follow');
    const unmoved = { succeeded: from, failed: from };
    if (script.kind === 'command') return { ...unmoved, succeeded: await this.#run(script, from, piping) };
    let now: Folders = unmoved;
    for (const [index, part] of script.parts.entries()) {
      const operator = script.kind === 'chain' ? script.operators[index - 1] : undefined;
      if (script.kind === 'pipeline') {
        await this.visit(part, from, {
          hasInput: piping.hasInput || index > 0,
          hasOutput: piping.hasOutput || index < script.parts.length - 1,
          lastRival: Math.max(piping.lastRival, ...commandsOf(script).map((each) => this.#commands.indexOf(each))),
          mayChangeFolder: false,
        });
      } else if (operator === '&&') {
        const next = await this.visit(part, now.succeeded, piping);
        now = { succeeded: next.succeeded, failed: union(now.failed, next.failed) };
      } else if (operator === '||') {
        const next = await this.visit(part, now.failed, piping);
        now = { succeeded: union(now.succeeded, next.succeeded), failed: next.failed };
      } else {
        const mayChangeFolder = piping.mayChangeFolder || script.kind === 'subshell';
        now = await this.visit(part, union(now.succeeded, now.failed), { ...piping, mayChangeFolder });
      }
    }
    return script.kind === 'subshell' ? unmoved : now;
  }

  /** Gives the folders in which the shell may be once it has succeeded. */
  async #run(command: SimpleCommand, from: string[], piping: Piping): Promise<string[]> {
    const order = this.#commands.indexOf(command);
    const after: string[][] = [];
    for (const folder of from) {
      const cwd = await realLocation(folder);
      const { argv, globs } = await this.#expand(command.words, cwd);
      const [name = ''] = argv;
      if (this.#commands.length > 1 && changesShell(argv))
        refuse(`has “${oneLine(name, 60)}”, which can change what its other parts do`);
      // Any other program may take it for commands, which no rule would have seen.
      if (command.hasHereDocument && (piping.hasOutput || !['cat', 'git', 'gh'].includes(name)))
        refuse('feeds a here-document to a program that may run it');
      const isCd = name === 'cd';
      if (isCd && (!piping.mayChangeFolder || globs.length > 0)) refuse('has a cd that shells read differently');
      const targets = isCd ? await this.#targetsOf(argv, folder, cwd) : [];
      after.push(isCd ? targets : [folder]);
      this.steps.push({
        ...{ cwd, argv, globs, order, lastRival: Math.max(order - 1, piping.lastRival) },
        reads: command.reads.map((word) => textOf(this.#withHome(word))),
        writes: command.writes.map((word) => textOf(this.#withHome(word))),
        hasInput: piping.hasInput || command.hasHereDocument || command.reads.length > 0,
        enters: union(await Promise.all(targets.map(realLocation))),
      });
    }
    return union(...after);
  }

  #withHome(word: Piece[]): Piece[] {
    const home: Piece = { kind: 'text', text: this.environment.HOME ?? homedir() };
    return word.map((piece) => (piece.kind === 'home' ? home : piece));
  }

  async #expand(words: Piece[][], cwd: string): Promise<Pick<Step, 'argv' | 'globs'>> {
    const argv: string[] = [];
    const globs: Step['globs'] = [];
    for (const word of words.map((each) => this.#withHome(each))) {
      const pattern = textOf(word);
      if (isNetworkPath(resolve(cwd, pattern)) && !isNetworkPath(cwd)) refuse('names a path on the network');
      const isGlob = word.some(({ kind }) => kind === 'wildcard');
      const matches = isGlob ? await this.#globs.expand(word, cwd) : [];
      const option = matches.find((path) => /^[-+@]/.test(path) && !pattern.startsWith(path.replace(/\/.*/s, '/')));
      if (option) refuse(`has a glob that matches “${oneLine(option, 60)}”, which a program may take for an option`);
      if (isGlob) globs.push({ at: argv.length, count: matches.length || 1, pattern });
      // A glob that matches nothing is passed on as it is.
      argv.push(...(matches.length > 0 ? matches : [pattern]));
    }
    return { argv, globs };
  }

  async #targetsOf([, given = '', ...more]: string[], folder: string, cwd: string): Promise<string[]> {
    const path = platform.hasDriveLetters ? withDrive(given) : given;
    if (/^([-+]|$)/.test(path) || more.length > 0) refuse('has a cd that does not name one folder');
    const isSearched = !isAbsolute(path) && !/^\.\.?(\/|$)/.test(path);
    const bases = (isSearched && this.environment.CDPATH?.split(delimiter)) || [];
    const targets = [resolve(folder, path), await walk(cwd, path)];
    for (const found of bases.map((base) => resolve(folder, base, path)))
      if (await mayExist(found)) targets.push(found);
    return union(targets);
  }
}

/** Every command of a script, in each folder where it may run. Any `cd` may fail. */
export async function stepsOf(script: Script, cwd: string, environment: Environment): Promise<Step[]> {
  const walker = new Walker(script, environment);
  const piping = { hasInput: false, hasOutput: false, lastRival: -1, mayChangeFolder: true };
  await walker.visit(script, union([cwd, await realLocation(cwd)]), piping);
  return walker.steps;
}
