import { version as ownVersion } from '../../../package.json';
import { LINK_VERSION } from '../../../shared/contract/limits';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError, type ErrorCode } from '../../../shared/protocol/errors';

/** After these, trying again would change nothing, and might get the user's address banned. */
const LASTING: ErrorCode[] = [
  'HOST_KEY_CHANGED',
  'HOST_KEY_UNKNOWN',
  'HOST_LOGIN_REFUSED',
  'HOST_NOT_INSTALLED',
  'HOST_CANCELLED',
  'HOST_VERSION',
  'HOST_DUPLICATE',
  'NO_SSH',
  'NO_WSL',
];
export const isLasting = ({ code }: CockpitError): boolean => LASTING.includes(code);

export const hostIsOlder = (name: string): CockpitError =>
  new CockpitError(
    'HOST_VERSION',
    `Wheelhouse on ${name} is older than this one (${ownVersion}). Update it there, and restart it if it is running.`,
  );

/** Null when the two can work together. */
export function versionMismatch(
  name: string,
  { link, version }: { link: number; version: string },
): CockpitError | null {
  if (link === LINK_VERSION) return null;
  if (link < LINK_VERSION) return hostIsOlder(name);
  const message = `Wheelhouse on ${name} (${version}) is newer than this one (${ownVersion}). Update it on this machine.`;
  return new CockpitError('HOST_VERSION', message);
}

export function unreadable(name: string, version: string | null): CockpitError {
  const order = version?.localeCompare(ownVersion, 'en', { numeric: true }) ?? 0;
  const advice = `It has version ${version} and this one ${ownVersion}. Update Wheelhouse on ${order > 0 ? 'this machine' : name}.`;
  const message = `${name} sent something that is not Wheelhouse’s protocol. ${order === 0 ? '' : advice}`;
  return new CockpitError('HOST_PROTOCOL', message.trim());
}

export const lastWords = (stderr: string): string => oneLine(stderr.trim().split('\n').at(-1) ?? '', 300);

function notInstalled(name: string): CockpitError {
  const steps = [
    `Wheelhouse is not on the PATH that ssh gets on ${name}. To install it, with Node 20.19 or later there:`,
    '  npm pack   # in a checkout of Wheelhouse',
    `  scp wheelhouse-${ownVersion}.tgz ${name}:`,
    `  ssh ${name} npm install -g ./wheelhouse-${ownVersion}.tgz`,
    `If it is installed, give its path: wheelhouse host add ${name} --program PATH`,
  ];
  return new CockpitError('HOST_NOT_INSTALLED', steps.join('\n'));
}

/** Why ssh ended before the handshake, from its exit code and what it and the host's shell complained of. */
export function explainExit(name: string, code: number | null, stderr: string): CockpitError {
  const said = lastWords(stderr);
  if (code === null) return new CockpitError('HOST_CANCELLED', `Connecting to ${name} was cancelled.`);
  if (/exec: ssh: not found|spawn ssh ENOENT/.test(said))
    return new CockpitError('NO_SSH', 'ssh is not on your login shell’s PATH. Install the OpenSSH client.');
  if (code === 127 && /\benv:.*node/.test(said)) {
    const message = `Wheelhouse is on ${name}, but Node is not on the PATH that ssh gets there. ${said}`;
    return new CockpitError('HOST_NOT_INSTALLED', message);
  }
  if (code === 127 || (code !== 255 && /wheelhouse.*(not found|not recognized)/i.test(stderr)))
    return notInstalled(name);
  if (code !== 255)
    return new CockpitError('HOST_FAILED', `"wheelhouse pipe" on ${name} ended with code ${code}. ${said}`.trim());
  if (stderr.includes('REMOTE HOST IDENTIFICATION HAS CHANGED')) {
    const removal = /^\s*(ssh-keygen -f .*?)\s*$/m.exec(stderr)?.[1] ?? 'ssh-keygen -R, with its address';
    return new CockpitError(
      'HOST_KEY_CHANGED',
      `The host key of ${name} has changed, so ssh refused it. Someone may be intercepting the connection. If you know why it changed, remove the old key, then connect again: ${removal}`,
    );
  }
  if (said.includes('Host key verification failed'))
    return new CockpitError('HOST_KEY_UNKNOWN', `The host key of ${name} was not accepted. Check it with: ssh ${name}`);
  if (/Permission denied|Too many authentication failures/.test(stderr))
    return new CockpitError('HOST_LOGIN_REFUSED', `${name} refused the login. Try "ssh ${name}". ${said}`);
  if (said.includes('Could not resolve hostname'))
    return new CockpitError(
      'HOST_UNKNOWN',
      `ssh cannot find ${name}. Check the name, and its entry in your SSH config. ${said}`,
    );
  return new CockpitError('HOST_UNREACHABLE', `${name} cannot be reached. ${said}`.trim());
}
