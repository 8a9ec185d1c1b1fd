import { copyFile, mkdir, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CockpitError } from '../../shared/errors';
import { complaintOf, type Environment, run } from '../system/run';

// Hooks, large checkouts and pushes take their time.
const TIMEOUT_MS = 10 * 60_000;

/** The system's git, in one folder. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly environment: Environment,
    private readonly settings: string[] = [],
  ) {}

  /** Its output without the last line break. `expectedCodes` are answers, not failures. */
  async run(args: string[], expectedCodes: number[] = []): Promise<string> {
    const env = { ...this.environment, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' };
    const settings = this.settings.flatMap((setting) => ['-c', setting]);
    try {
      const output = await run('git', [...settings, ...args], {
        cwd: this.cwd,
        env,
        expectedCodes,
        timeoutMs: TIMEOUT_MS,
      });
      return output.replace(/\n$/, '');
    } catch (error) {
      throw new CockpitError('GIT_FAILED', `git ${args[0]} failed: ${complaintOf('git', error)}`);
    }
  }

  /** For a question that git answers by failing. */
  ask(...args: string[]): Promise<string | null> {
    return this.run(args).catch(() => null);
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
      const original = await stat(index).catch(() => null);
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
    return this.ask('rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.ask('merge-base', '--is-ancestor', ancestor, commit)) !== null;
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
}
