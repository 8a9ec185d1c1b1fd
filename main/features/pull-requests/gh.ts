import which from 'which';
import * as z from 'zod';
import { duration } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import { parseJson } from '../../foundation/files/files';
import { describeRunError, run, type Environment, type RunError } from '../../platform/run';

const TIMEOUT_MS = 120_000;
const LOGGED_OUT = 4;
/** The allowance is the user's and their agents' too, so polling leaves them this much of it. */
const RESERVED_POINTS = 200;
// GitHub asks for at least a minute where it names no time.
const LEAST_PAUSE_MS = 60_000;
const RAW_OUTPUT = '--allow-escape-sequences';

interface Response {
  status: number;
  headers: Map<string, string>;
  body: string;
}

/** What `gh api --include` prints, also when it fails. Null if GitHub was not reached. */
function parseResponse(output: string): Response | null {
  const [head, status, lines = ''] = /^HTTP\/\S+ (\d+).*\r?\n((?:[^\r\n]+\r?\n)*)\r?\n/.exec(output) ?? [];
  if (head === undefined) return null;
  const headers = [...lines.matchAll(/^([\w-]+): *(.*)/gm)].map(([, name = '', value = '']): [string, string] => [
    name.toLowerCase(),
    value,
  ]);
  return { status: Number(status), headers: new Map(headers), body: output.slice(head.length) };
}

function failure(error: unknown): CockpitError {
  if (error instanceof CockpitError) return error;
  const said = describeRunError('gh', error);
  return (error as RunError).code === LOGGED_OUT || /HTTP 401/.test(said)
    ? new CockpitError('GH_FAILED', 'gh is not logged in to GitHub. Run: gh auth login')
    : new CockpitError('GH_FAILED', `gh says: ${said.replace(/^gh: /, '')}`);
}

/** GitHub's own `gh`, with the user's login, kept within GitHub's rate limits. */
export class Gh {
  /** By host: until when nothing may be asked, and until when only what the operator asks for. */
  readonly #refusedUntil = new Map<string, number>();
  readonly #scarceUntil = new Map<string, number>();

  constructor(
    private readonly environment: Environment,
    private readonly clock: Clock,
  ) {}

  /** When polling may go on. */
  pollAfter(): number {
    return Math.max(0, ...this.#refusedUntil.values(), ...this.#scarceUntil.values());
  }

  /** Runs a command of gh's own on the repository at `cwd`. */
  async run(args: string[], cwd: string): Promise<string> {
    // Only gh knows which host it will ask.
    for (const host of this.#refusedUntil.keys()) this.#checkLimit(host);
    return this.#run(args, cwd).catch((error: unknown) => Promise.reject(failure(error)));
  }

  async graphql<Data>(
    host: string,
    query: string,
    variables: Record<string, string | number | boolean | null>,
    data: z.ZodType<Data>,
  ): Promise<Data> {
    // Only --field has types, but it would read the file that a string such as "@path" names.
    const fields = Object.entries({ query, ...variables }).map(
      ([name, value]) => `${typeof value === 'string' ? '--raw-field' : '--field'}=${name}=${value}`,
    );
    const answer = parseJson(await this.api(host, 'graphql', ...fields), z.object({ data }));
    if (answer) return answer.data;
    throw new CockpitError('GH_FAILED', `${host} gave an answer that Wheelhouse cannot read.`);
  }

  async api(host: string, ...args: string[]): Promise<string> {
    this.#checkLimit(host);
    const { output, error } = await this.#run(['api', '--include', `--hostname=${host}`, ...args]).then(
      (output) => ({ output, error: null }),
      (error: RunError) => ({ output: error.stdout ?? '', error }),
    );
    const response = parseResponse(output);
    if (response) this.#noteLimit(host, response, error !== null);
    if (!error) return response?.body ?? '';
    this.#checkLimit(host);
    // A newer gh prints a coloured log only with this flag, which an older one does not know.
    if (error.output?.includes(RAW_OUTPUT) && !args.includes(RAW_OUTPUT)) return this.api(host, ...args, RAW_OUTPUT);
    throw failure(error);
  }

  #noteLimit(host: string, { status, headers, body }: Response, hasFailed: boolean): void {
    const now = this.clock.now();
    const remaining = Number(headers.get('x-ratelimit-remaining'));
    const resetsAt = Number(headers.get('x-ratelimit-reset') ?? 0) * 1_000;
    const retryAt = now + Number(headers.get('retry-after') ?? 0) * 1_000;
    if (remaining < RESERVED_POINTS) this.#scarceUntil.set(host, resetsAt);
    if (hasFailed && (status === 429 || headers.has('retry-after') || /rate.limit/i.test(body.slice(0, 1_000))))
      this.#refusedUntil.set(host, Math.max(now + LEAST_PAUSE_MS, retryAt, remaining === 0 ? resetsAt : 0));
  }

  #checkLimit(host: string): void {
    const until = this.#refusedUntil.get(host) ?? 0;
    const wait = until - this.clock.now();
    if (wait > 0)
      throw new CockpitError('GH_RATE_LIMITED', `GitHub’s rate limit is reached. Try again in ${duration(wait)}.`, {
        until,
      });
  }

  async #run(args: string[], cwd?: string): Promise<string> {
    const program = await which('gh', { path: this.environment.PATH, nothrow: true });
    if (!program) throw new CockpitError('GH_NOT_FOUND', 'GitHub’s gh is not installed. See https://cli.github.com');
    const plain = { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', GH_FORCE_TTY: '', CLICOLOR_FORCE: '0' };
    return run(program, args, { cwd, env: { ...this.environment, ...plain }, timeoutMs: TIMEOUT_MS });
  }
}
