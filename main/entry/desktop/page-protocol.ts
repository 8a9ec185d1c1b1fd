import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';
import { PAGE_HEADERS } from '../../foundation/api/content-policy';
import { isWithin } from '../../foundation/files/files';

const SCHEME = 'wheelhouse';
export const PAGE_URL = `${SCHEME}://app/index.html`;

/** Must run before Electron is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Unlike `file://`, a scheme of our own gives the page an origin, and no way to other files. */
export function servePage(pageFolder: string): void {
  protocol.handle(SCHEME, async (request) => {
    const path = join(pageFolder, decodeURIComponent(new URL(request.url).pathname));
    const file = isWithin(pageFolder, path) ? await net.fetch(pathToFileURL(path).href).catch(() => null) : null;
    if (!file) return new Response(null, { status: 404 });
    return new Response(file.body, {
      headers: { ...PAGE_HEADERS, 'Content-Type': file.headers.get('Content-Type') ?? '' },
    });
  });
}
