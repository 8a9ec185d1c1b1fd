import which from 'which';
import { toFailure } from '../../../shared/protocol/errors';
import { platform } from '../../platform/platform';
import { run, type Environment } from '../../platform/run';
import { Unsupported } from '../../platform/unsupported';

export type TmuxSearch = { program: string; version: string } | { problem: string };

/** 3.2a's server crashes when a watched pane exits. Builds with no version number are development ones, so newer. */
export function isSupportedVersion(version: string): boolean {
  const [, major, minor, patch] = /(\d+)\.(\d+)([a-z]?)/.exec(version) ?? [];
  if (major === undefined || version.startsWith('openbsd')) return true;
  const number = Number(major) * 100 + Number(minor);
  return number > 303 || (number === 303 && patch !== '');
}

/** Empty when it does not run. */
export async function versionOf(program: string): Promise<string> {
  const printed = await run(program, ['-V']).catch((error: Error) =>
    toFailure(error).code === 'SYSTEM_LIMIT' ? Promise.reject(error) : '',
  );
  return printed.replace('tmux', '').trim();
}

export async function findTmux(environment: Environment): Promise<TmuxSearch> {
  const { tmux } = platform.shell;
  if (tmux instanceof Unsupported) return { problem: tmux.reason };
  const named = environment.WHEELHOUSE_TMUX;
  const program = await which(named || tmux, { path: environment.PATH, nothrow: true });
  if (!program) {
    const missing = named ? `WHEELHOUSE_TMUX names ${named}, which is not a program.` : 'tmux is not installed.';
    return { problem: missing };
  }
  const version = await versionOf(program);
  if (version && isSupportedVersion(version)) return { program, version };
  const fault = version ? `tmux ${version} is too old` : `${program} does not run`;
  return { problem: `${fault}. Wheelhouse uses 3.3a or later.` };
}
