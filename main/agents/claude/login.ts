import * as z from 'zod';
import { runExpecting } from '../../platform/run';
import type { LoginProbe } from '../adapter';
import { takeFlags } from '../flags';

const Status = z.object({ loggedIn: z.boolean() });

/** Its status counts a key, a key helper and a cloud provider as a login, but not a gateway. */
export async function lacksLogin({ path, args, environment: env, cwd }: LoginProbe): Promise<boolean> {
  if (env.ANTHROPIC_BASE_URL) return false;
  const { taken } = takeFlags(args, { '--settings': 'value', '--setting-sources': 'value' });
  const settings = taken.flatMap(({ name, value = '' }) => [name, value]);
  const { output } = await runExpecting(path, [...settings, 'auth', 'status'], [1], { env, cwd });
  return !Status.parse(JSON.parse(output)).loggedIn;
}
