// Claude Code tells its cost and its plan's limits only to the status line's command. Ours saves that and then runs the
// user's own. It is a few words of shell, since it runs after every message.
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Meters, PlanLimit } from '../../../shared/features/sessions/model';
import { coalesced } from '../../../shared/lib/serial';
import { nullIfMissing, readJsonFile, replaceFile } from '../../foundation/files/files';
import { watchFolder } from '../../foundation/files/watch';
import { inBackground } from '../../foundation/log/log';
import { shellQuote } from '../../platform/run';
import type { WatchedSession } from '../watcher';
import { settingsFiles } from './restrictions';

const INPUT = 'input.json';
const OWN_COMMAND = 'command';

const Settings = z.object({ statusLine: z.object({ command: z.string() }) });

const allowance = (minutes: number): z.ZodType<PlanLimit[]> =>
  z
    .object({ used_percentage: z.number(), resets_at: z.number() })
    .transform(({ used_percentage: usedPercent, resets_at: seconds }) => [
      { minutes, usedPercent, resetsAt: seconds * 1_000 },
    ])
    .catch([]);

const Status = z
  .object({
    cost: z.object({ total_cost_usd: z.number() }),
    rate_limits: z.object({ five_hour: allowance(5 * 60), seven_day: allowance(7 * 24 * 60) }).nullish(),
  })
  .transform(({ cost, rate_limits: limits }): Meters => ({
    ...(cost.total_cost_usd > 0 && { cost: cost.total_cost_usd }),
    ...(limits && { limits: [...limits.five_hour, ...limits.seven_day] }),
  }));

/** Puts the user's command where ours finds it. The project's settings come before theirs. */
async function saveOwnCommand(folder: string, cwd: string, configHome: string): Promise<void> {
  const files = settingsFiles(cwd, configHome).reverse();
  const layers = await Promise.all(files.map((file) => readJsonFile(file, Settings).catch(() => null)));
  const command = layers.find(Boolean)?.statusLine.command ?? '';
  const path = join(folder, OWN_COMMAND);
  if (command !== (await readFile(path, 'utf8').catch(nullIfMissing))) await replaceFile(path, command);
}

/** Prepares `folder`, and gives the setting that makes Claude Code report there. */
export async function statusLineSetting(folder: string, cwd: string, configHome: string): Promise<object> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await saveOwnCommand(folder, cwd, configHome);
  const [input, own] = [INPUT, OWN_COMMAND].map((name) => shellQuote(join(folder, name)));
  const command = `line=$(cat); (umask 077; printf %s "$line" >${input}); printf '%s\\n' "$line" | eval "$(cat ${own})"`;
  return { statusLine: { type: 'command', command } };
}

/** Returns the function that stops following. */
export function followStatusLine(session: WatchedSession, folder: string): () => void {
  const read = coalesced(async () => {
    const meters = await readJsonFile(join(folder, INPUT), Status);
    if (!meters) return;
    session.report({ meters });
    // The user may have changed theirs meanwhile.
    await saveOwnCommand(folder, session.cwd, session.launch.configHome);
  });
  const readSoon = (): void => inBackground('read a status line', read());
  readSoon();
  return watchFolder(folder, (name) => (name === null || name === INPUT) && readSoon());
}
