import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_NAME = /^(127\.0\.0\.1|localhost|\[::1\])$/;

export const isLoopbackName = (hostname: string): boolean => LOOPBACK_NAME.test(hostname);

/**
 * A foreign Host is a site that has pointed its own name at us; a foreign Origin is one that calls us.
 * Loopback may have any port, as at the near end of a tunnel. A proxy may pass on its own name or ours.
 */
export function isOurs({ host = '', origin }: IncomingHttpHeaders, scheme: string, url: URL): boolean {
  const name = host.replace(/:\d+$/, '').toLowerCase();
  if (isLoopbackName(name)) return [undefined, url.origin, `${scheme}://${host}`].includes(origin);
  return name === url.hostname && [undefined, url.origin].includes(origin);
}
