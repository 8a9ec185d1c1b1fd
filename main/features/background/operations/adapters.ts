import { CockpitError } from '../../../../shared/protocol/errors';
import { readDefinitions } from '../../../foundation/files/definitions';
import type { Environment } from '../../../platform/run';
import { Adapter, STEPS, type Driver, type Step } from './adapter';
import { commandDriver } from './command-driver';
import { valueAt } from './receipt';

/** An open adapter, whose schemas are as registered. */
export interface Link {
  adapter: Adapter;
  account: string;
  call(step: Step, input: object, cancelled?: AbortSignal): Promise<unknown>;
}

const timeLimitOf = ({ timeoutSeconds }: Adapter): AbortSignal =>
  AbortSignal.timeout(Math.ceil(timeoutSeconds * 1_000));
const unreachable = ({ name }: Adapter, error: unknown): CockpitError =>
  new CockpitError('ADAPTER_FAILED', `The adapter "${name}" could not be reached: ${(error as Error).message}`);

/** The adapters in the data folder. It is read each time, and nothing but the operator's editor writes there. */
export class Adapters {
  constructor(
    private readonly folder: string,
    private readonly environment: Environment,
  ) {}

  async list(): Promise<{ file: string; value: Adapter | null; errors: string[] }[]> {
    const files = await readDefinitions(this.folder, Adapter);
    const isShared = (name: string): boolean => files.filter(({ value }) => value?.name === name).length > 1;
    return files.map((each) =>
      each.value && isShared(each.value.name)
        ? { ...each, value: null, errors: [`Another file also has the name "${each.value.name}".`] }
        : each,
    );
  }

  async get(name: string): Promise<Adapter> {
    const files = await this.list();
    const adapter = files.find(({ value }) => value?.name === name)?.value;
    if (adapter) return adapter;
    const invalid = files
      .filter(({ value }) => !value)
      .map(({ file, errors }) => `${file} is invalid: ${errors.join('; ')}`);
    throw new CockpitError(
      invalid.length > 0 ? 'ADAPTER_INVALID' : 'ADAPTER_NOT_FOUND',
      [`There is no adapter "${name}" in ${this.folder}.`, ...invalid].join('\n'),
    );
  }

  async digestsOf(adapter: Adapter): Promise<Record<string, string>> {
    const { driver, digests } = await this.#connect(adapter);
    await driver.close();
    return digests;
  }

  /** Connects, checks the schemas and asks who we are there, all without any side effect. */
  async use<Result>(adapter: Adapter, work: (link: Link) => Promise<Result>): Promise<Result> {
    const { driver, digests } = await this.#connect(adapter);
    async function call(step: Step, input: object, cancelled?: AbortSignal): Promise<unknown> {
      const limit = timeLimitOf(adapter);
      return driver.call(step, input, cancelled ? AbortSignal.any([limit, cancelled]) : limit).catch((error: Error) => {
        throw limit.aborted ? new Error(`no reply came within ${adapter.timeoutSeconds} s`) : error;
      });
    }
    try {
      for (const { tool, digest } of STEPS.flatMap((step) => adapter.mcp?.[step] ?? [])) {
        if (digest !== undefined && digests[tool] === digest) continue;
        const advice = `Look at the tool, then put its digest in the adapter’s file: wheelhouse operation inspect ${adapter.name}`;
        throw new CockpitError(
          'SCHEMA_CHANGED',
          `The server’s "${tool}" is not the tool that was registered. ${advice}`,
        );
      }
      const account = valueAt(
        await call('identity', {}).catch((error: unknown) => Promise.reject(unreachable(adapter, error))),
        adapter.account,
      );
      if (typeof account !== 'number' && (typeof account !== 'string' || !account))
        throw unreachable(adapter, new Error(`its identity has no ${adapter.account}`));
      return await work({ adapter, account: String(account), call });
    } finally {
      await driver.close();
    }
  }

  async #connect(adapter: Adapter): Promise<{ driver: Driver; digests: Record<string, string> }> {
    const { command, mcp } = adapter;
    if (command) return { driver: commandDriver(command, this.folder, this.environment), digests: {} };
    // Loaded only here, since most cockpits never need it.
    const { mcpDriver } = await import('./mcp-driver');
    return mcpDriver(mcp!, this.folder, this.environment, timeLimitOf(adapter)).catch((error: unknown) =>
      Promise.reject(unreachable(adapter, error)),
    );
  }
}
