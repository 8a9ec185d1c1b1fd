import { once } from 'node:events';
import { open, readFile, rm } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import type { WorktreeId } from '../../../shared/contract/ids';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Incarnation } from '../../platform/process-info';
import { endProcessTree } from '../../platform/process-tree';
import { incarnationOf } from '../../platform/processes';
import type { Environment } from '../../platform/run';
import { startClean } from '../../platform/start';
import { portVariable } from './port';
import type { WorktreeRow } from './worktree-store';

const LIMIT_MINUTES = 20;
const SHOWN_LINES = 20;

const MARKER = 'WHEELHOUSE_WORKTREE';

/** Without a root, as after a restart, its processes are known only by their variable. */
export function endSetUp(worktreeId: WorktreeId, root: Incarnation = { pid: -1, start: '' }): Promise<unknown> {
  return endProcessTree({ root, marker: `${MARKER}=${worktreeId}` }, { signals: ['SIGTERM'], graceMs: 3_000 });
}

/** Runs the workspace's set-up command in a new worktree. A failure is thrown with the end of its output. */
export async function runSetUp(
  command: string,
  worktree: WorktreeRow,
  source: string,
  environment: Environment,
): Promise<void> {
  // A file and not a pipe, which a server that it leaves running would keep open.
  const logPath = `${worktree.path}.log`;
  const log = await open(logPath, 'w', 0o600);
  const child = startClean(command, [], {
    shell: environment.SHELL ?? true,
    cwd: worktree.cwd,
    env: { ...environment, ...portVariable(worktree), WHEELHOUSE_SOURCE: source, [MARKER]: worktree.id },
    stdio: ['ignore', log.fd, log.fd],
    windowsHide: true,
  });
  let failure: string | null;
  try {
    const [code, signal] = (await once(child, 'exit', {
      signal: AbortSignal.timeout(LIMIT_MINUTES * 60_000),
    })) as unknown[];
    failure = code === 0 ? null : `ended with ${signal ? 'signal' : 'exit code'} ${String(signal ?? code)}`;
  } catch (error) {
    const root = child.pid === undefined ? null : await incarnationOf(child.pid);
    if (root) await endSetUp(worktree.id, root);
    failure = root ? `took over ${LIMIT_MINUTES} minutes` : `could not start: ${(error as Error).message}`;
  }
  await log.close();
  const output = failure && stripVTControlCharacters(await readFile(logPath, 'utf8')).trim();
  await rm(logPath, { force: true });
  if (!failure) return;
  const end = output?.split('\n').slice(-SHOWN_LINES).join('\n').slice(-4_000);
  throw new CockpitError(
    'SETUP_FAILED',
    `The workspace’s set-up command ${failure}, so nothing was started.\n${end}`.trim(),
  );
}
