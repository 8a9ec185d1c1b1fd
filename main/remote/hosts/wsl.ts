import { homedir } from 'node:os';
import { HostName } from '../../../shared/features/hosts/model';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError } from '../../../shared/protocol/errors';
import { run, type Environment } from '../../platform/run';
import { startClean } from '../../platform/start';
import { remoteCommand, type Destination, type Ssh } from './ssh';

/** wsl.exe says its own words in UTF-16. The variable asks for UTF-8, but the WSL that comes with Windows ignores it. */
const IN_UTF8 = { WSL_UTF8: '1' };
const asText = (output: string): string => output.replace(/[\0\ufeff\ufffd]/g, '');

/** None where there is no WSL. Docker's own have no shell for a user. */
export async function distributions(environment: Environment): Promise<string[]> {
  const listed = await run('wsl.exe', ['--list', '--quiet'], { env: { ...environment, ...IN_UTF8 } }).catch(() => '');
  return asText(listed)
    .split(/[\r\n]+/)
    .filter((name) => HostName.safeParse(name).success && !name.startsWith('docker-desktop'));
}

/** Runs `wheelhouse pipe` in a distribution. Nothing is ever asked. */
export function startWsl(destination: Destination, environment: Environment): Ssh {
  const child = startClean('wsl.exe', ['-d', destination.name, '--', ...remoteCommand(destination, 'pipe')], {
    ...{ cwd: homedir(), env: { ...environment, ...IN_UTF8 }, stdio: ['pipe', 'pipe', 'pipe'], windowsHide: true },
    // It hands the rest of its command line to the distribution's shell as it stands.
    windowsVerbatimArguments: true,
  });
  return { process: child, type: () => undefined, end: () => void child.kill() };
}

/** Why it ended before the handshake. `output` is of both streams, since wsl.exe complains on its standard output. */
export function explainWslExit(name: string, code: number | null, output: string): CockpitError {
  const said = oneLine(asText(output).trim().slice(-300), 300);
  // A shell that finds no program says so.
  if (said.includes('wsl.exe ENOENT') || (code === 127 && !said))
    return new CockpitError('NO_WSL', 'wsl.exe was not found. Install WSL first.');
  if (said.includes('WSL_E_DISTRO_NOT_FOUND'))
    return new CockpitError('NO_WSL', `WSL has no distribution ${name}. See: wheelhouse host suggest --wsl`);
  if (code !== 127) return new CockpitError('HOST_FAILED', `wsl.exe ended with code ${code} for ${name}. ${said}`);
  return new CockpitError(
    'HOST_NOT_INSTALLED',
    `Wheelhouse or Node is not on the PATH that wsl.exe gets in ${name}. Install the Linux version there, or give its path: wheelhouse host add ${name} --wsl --program PATH\n${said}`,
  );
}
