import { copyFile, mkdir, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { CockpitError } from '../../../shared/protocol/errors';
import {
  describeRunError,
  runExpecting,
  type Environment,
  type Exit,
  type RunError,
  type RunOptions,
} from '../../platform/run';
import { whyGitIsTooOld } from './version';
import { nullIfMissing, withTemporaryFolder } from '../files/files';

// Hooks, large checkouts and pushes take their time.
const TIMEOUT_MS = 10 * 60_000;
/** As for an option that it does not know yet. */
const BAD_USAGE = 129;

/** Keeps the runner's own error, whose code tells a missing git from one that failed. */
function failure(args: string[], cause: unknown, explanation: string | null = null): CockpitError {
  const error = new CockpitError(
    'GIT_FAILED',
    `git ${args[0]} failed: ${explanation ?? describeRunError('git', cause)}`,
    { args },
  );
  return Object.assign(error, { cause });
}

/** The system's git, in one folder. */
export class Git {
  #paths: { of: string; lines: string } | undefined;

  constructor(
    readonly cwd: string,
    readonly environment: Environment,
    private readonly settings: string[] = [],
  ) {}

  /** Runs git. An exit code other than 0 and `codes` throws. The output lacks its last line break. */
  async runExpecting<const Code extends number>(args: string[], codes: Code[], input?: string): Promise<Exit<Code>> {
    const exit = await this.#start(args, codes, { input });
    return { ...exit, output: exit.output.replace(/\n$/, '') };
  }

  /** The output of a command that has to succeed. */
  async run(args: string[], input?: string): Promise<string> {
    return (await this.runExpecting(args, [], input)).output;
  }

  /** As `runExpecting`, with the output whole and each of its bytes as one character. */
  runForBytes<const Code extends number>(args: string[], codes: Code[], input?: string): Promise<Exit<Code>> {
    return this.#start(args, codes, { input, encoding: 'latin1' });
  }

  #start<Code extends number>(args: string[], codes: Code[], options: RunOptions): Promise<Exit<Code>> {
    const env = { ...this.environment, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' };
    const argv = [...this.settings.flatMap((setting) => ['-c', setting]), ...args];
    return runExpecting('git', argv, codes, { cwd: this.cwd, env, timeoutMs: TIMEOUT_MS, ...options }).catch(
      async (error: RunError) => {
        const tooOld = error.code === BAD_USAGE ? await whyGitIsTooOld(env).catch(() => null) : null;
        throw failure(args, error, tooOld);
      },
    );
  }

  /** False also when the folder is gone or git is not installed. A repository that git refuses to read is an error. */
  async isInRepository(): Promise<boolean> {
    try {
      // Both exit with 128. Only the message tells them apart, so it must be English.
      await new Git(this.cwd, { ...this.environment, LC_ALL: 'C' }).run(['rev-parse', '--git-dir']);
      return true;
    } catch (error) {
      const { code, output = '' } = (error as Error).cause as RunError;
      if (code === 'ENOENT' || /not a git repository|invalid gitfile/.test(output)) return false;
      throw error;
    }
  }

  /** The entries of a command that is given `-z`. */
  async list(...args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').filter(Boolean);
  }

  in(cwd: string): Git {
    return new Git(cwd, this.environment, this.settings);
  }

  with(...settings: string[]): Git {
    return new Git(this.cwd, this.environment, [...this.settings, ...settings]);
  }

  /** For what we do unasked: an agent may have written the hooks. */
  withoutHooks(): Git {
    return this.with('core.hooksPath=/dev/null');
  }

  /**
   * Lets `work` stage files in a copy of the index, so that the user's own staging is left alone.
   * With `discard`, the objects that it writes stay out of the repository too.
   */
  async withScratchIndex<Result>(objects: 'keep' | 'discard', work: (git: Git) => Promise<Result>): Promise<Result> {
    const paths = await this.#indexAndObjects();
    const [index = '', store] = paths.split('\n').map((path) => resolve(this.cwd, path));
    return withTemporaryFolder(async (folder) => {
      const copy = join(folder, 'index');
      const environment: Environment = { ...this.environment, GIT_INDEX_FILE: copy };
      // A split index would leave its shared part in the repository.
      const settings = [...this.settings, 'core.splitIndex=false'];
      const original = await stat(index).catch(nullIfMissing);
      if (original) {
        await copyFile(index, copy);
        // Git rereads the files that changed in the instant that the index was written, and knows them by its time.
        await utimes(copy, original.atime, original.mtime);
      }
      if (objects === 'discard') {
        environment.GIT_ALTERNATE_OBJECT_DIRECTORIES = JSON.stringify(store);
        await mkdir((environment.GIT_OBJECT_DIRECTORY = join(folder, 'objects')));
        settings.push('core.looseCompression=0');
      }
      return work(new Git(this.cwd, environment, settings));
    });
  }

  /** Git is asked again only when `.git` is another file or folder than last time, or a file that was written since. */
  async #indexAndObjects(): Promise<string> {
    const marker = await stat(join(this.cwd, '.git')).catch(() => null);
    const of = marker ? `${marker.ino} ${marker.isFile() ? marker.ctimeMs : 'folder'}` : '';
    if (!of || of !== this.#paths?.of)
      this.#paths = { of, lines: await this.run(['rev-parse', '--git-path', 'index', '--git-path', 'objects']) };
    return this.#paths.lines;
  }

  /** Null when there is no such commit. */
  async commitOf(revision: string): Promise<string | null> {
    const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`];
    const { code, output } = await this.runExpecting(args, [1]);
    return code === 0 ? output : null;
  }

  /** Null outside a repository, and before its first commit. */
  async head(): Promise<string | null> {
    return (await this.isInRepository()) ? this.commitOf('HEAD') : null;
  }

  /** Null when HEAD is detached. */
  async branch(): Promise<string | null> {
    return (await this.run(['branch', '--show-current'])) || null;
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.runExpecting(['merge-base', '--is-ancestor', ancestor, commit], [1])).code === 0;
  }

  /** The paths that differ from HEAD. */
  async uncommitted(untracked: 'all' | 'no' = 'all'): Promise<string[]> {
    const entries = await this.list('status', '--porcelain', '-z', '--no-renames', `--untracked-files=${untracked}`);
    return entries.map((entry) => entry.slice(3));
  }

  /** Each commit as its short id and subject, newest first. */
  log(...range: string[]): Promise<string[]> {
    return this.list('log', '-z', '--no-show-signature', '--format=%h %s', ...range, '--');
  }

  /** The full ids of a range's commits, newest first. */
  commitsIn(...range: string[]): Promise<string[]> {
    return this.list('log', '-z', '--no-show-signature', '--format=%H', ...range, '--');
  }
}
