import { join } from 'node:path';
import { run, type Environment } from '../../platform/run';
import { findPerl } from '../../terminals/notifications/pane-filter';
import type { LaunchPlan, LaunchRequest } from '../adapter';
import { addFlags } from '../flags';
import { SETTINGS_VARIABLE } from '../own-program';
import { HelperSettings, type HolderSettings } from './server-address';

/** Succeeds where `holder.pl` can run. It has been tried only on Linux. */
const PROBE = ['-Mstrict', '-MFcntl', '-MSocket', '-e', 'require 5.014; exit($^O ne "linux")'];

async function usablePerl(environment: Environment): Promise<string | null> {
  // The user's settings for Perl must reach Codex, and could change how the holder runs.
  if (Object.keys(environment).some((name) => name.startsWith('PERL'))) return null;
  const perl = await findPerl(environment);
  return (
    perl &&
    run(perl, PROBE, { env: {} }).then(
      () => perl,
      () => null,
    )
  );
}

/** One word a line, since Perl may have no reader of JSON. */
const asLines = (words: string[]): string => words.map((word) => word.replace(/[%\n]/g, encodeURIComponent)).join('\n');

/** Runs `holder.pl`, or gives null where it cannot be used. An idle Node alone takes 7 MB, and Electron as Node 17. */
export async function perlHolder(
  holder: HolderSettings,
  { folder, environment }: Pick<LaunchRequest, 'folder' | 'environment'>,
): Promise<Required<Pick<LaunchPlan, 'argv' | 'environment'>> | null> {
  const perl = !holder.usesPorts && (await usablePerl(environment));
  if (!perl) return null;
  const { socket, proxy } = holder;
  const [program = '', ...args] = holder.terminal;
  const server = [...holder.server, '--listen', `unix://${socket}`];
  const terminal = [program, ...addFlags(args, ['--remote', `unix://${proxy.socket}`])];
  const settings = [folder.launcher, JSON.stringify(HelperSettings.parse(holder)), socket, proxy.socket];
  return {
    argv: [perl, join(folder.bin, 'codex-holder.pl')],
    environment: {
      [SETTINGS_VARIABLE]: asLines([...settings, String(server.length), ...server, ...terminal]),
      // Or Perl would warn in the terminal about a locale that is not installed.
      PERL_BADLANG: '0',
    },
  };
}
