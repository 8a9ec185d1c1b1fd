import * as z from 'zod';
import { run, type RunError } from '../../platform/run';
import type { LoginProbe } from '../adapter';
import { asFlags, settingsFiles, settingsIn } from './arguments';
import { readLayers } from './settings';

const Provider = z.object({ model_provider: z.string() });

/** Its status says "Not logged in" also with a key in the environment, and with a provider that needs no login. */
export async function lacksLogin({ path, args, environment: env, configHome, cwd }: LoginProbe): Promise<boolean> {
  const settings = settingsIn(args);
  const provider = (await readLayers(settingsFiles(args, configHome), settings, Provider)).at(-1)?.model_provider;
  const goesElsewhere = (provider ?? 'openai') !== 'openai' || args.some((word) => /^--(oss|remote)(=|$)/.test(word));
  if (goesElsewhere || env.OPENAI_API_KEY || env.CODEX_API_KEY) return false;
  return run(path, [...asFlags(settings), 'login', 'status'], { env, cwd }).then(
    () => false,
    (error: RunError) => /^Not logged in/m.test(error.output ?? '') || Promise.reject(error),
  );
}
