import { copyFile, mkdir, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CockpitError } from '../../../shared/contract/errors';
import { complaintOf, run, type Environment, type RunError } from '../../platform/run';
import { nullIfMissing } from '../files/files';

// Hooks, large checkouts and pushes take their time.
const TIMEOUT_MS = 10 * 60_000;

const failure = ([verb]: string[], error: unknown): CockpitError =>
  new CockpitError('GIT_FAILED', `git ${verb} failed: ${complaintOf('git', error)}`);

/** The system's git, in one folder. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly environment: Environment,
    private readonly settings: string[] = [],
  ) {}

  /** Its output without the last line break. `expectedCodes` are answers, not failures. */
  run(args: string[], expectedCodes: number[] = []): Promise<string> {
    return this.#run(args, expectedCodes).catch((error: unknown) => Promise.reject(failure(args, error)));
  }

  /** For a question to which git says no by exiting with one of `noCodes`. Any other failure is thrown. */
  ask(args: string[], noCodes = [1]): Promise<string | null> {
    return this.#run(args).catch((error: RunError) =>
      noCodes.some((code) => code === error.code) ? null : Promise.reject(failure(args, error)),
    );
  }

  /** False also when the folder is gone or git is not installed. A repository that git refuses to read is an error. */
  isInRepository(): Promise<boolean> {
    const args = ['rev-parse', '--git-dir'];
    // Only its words tell the two apart, so they must be English.
    return new Git(this.cwd, { ...this.environment, LC_ALL: 'C' }).#run(args).then(
      () => true,
      (error: RunError) =>
        error.code === 'ENOENT' || /not a git repository|invalid gitfile/.test(error.output ?? '')
          ? false
          : Promise.reject(failure(args, error)),
    );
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
    const pathOf = async (name: string): Promise<string> =>
      resolve(this.cwd, await this.run(['rev-parse', '--git-path', name]));
    const index = await pathOf('index');
    const folder = await mkdtemp(join(tmpdir(), 'wheelhouse-'));
    const copy = join(folder, 'index');
    const environment: Environment = { ...this.environment, GIT_INDEX_FILE: copy };
    try {
      const original = await stat(index).catch(nullIfMissing);
      if (original) {
        await copyFile(index, copy);
        // Git rereads the files that changed in the instant that the index was written, and knows them by its time.
        await utimes(copy, original.atime, original.mtime);
      }
      if (objects === 'discard') {
        environment.GIT_ALTERNATE_OBJECT_DIRECTORIES = JSON.stringify(await pathOf('objects'));
        await mkdir((environment.GIT_OBJECT_DIRECTORY = join(folder, 'objects')));
      }
      return await work(new Git(this.cwd, environment, this.settings));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Null when there is no such commit. */
  commitOf(revision: string): Promise<string | null> {
    return this.ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]);
  }

  /** Null outside a repository, and before its first commit. */
  async head(): Promise<string | null> {
    return (await this.isInRepository()) ? this.commitOf('HEAD') : null;
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.ask(['merge-base', '--is-ancestor', ancestor, commit])) !== null;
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

  async #run(args: string[], expectedCodes?: number[]): Promise<string> {
    const env = { ...this.environment, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' };
    const settings = this.settings.flatMap((setting) => ['-c', setting]);
    const output = await run('git', [...settings, ...args], {
      cwd: this.cwd,
      env,
      expectedCodes,
      timeoutMs: TIMEOUT_MS,
    });
    return output.replace(/\n$/, '');
  }
}
