import type { Profile } from '../../shared/features/agents/model';
import { oneLine } from '../../shared/lib/text';
import { CockpitError } from '../../shared/protocol/errors';
import { run, type Environment } from '../platform/run';

/** Runs a profile's check, if it has one, and fails with the profile's advice. */
export async function checkHealth({ name, check, advice }: Profile, env: Environment, cwd?: string): Promise<void> {
  const [program, ...args] = check;
  if (program === undefined) return;
  await run(program, args, { env, cwd }).catch((error: Error) => {
    throw new CockpitError(
      'HEALTH_CHECK_FAILED',
      `The health check of ${name} failed. ${advice} (${oneLine(error.message, 300)})`,
    );
  });
}
