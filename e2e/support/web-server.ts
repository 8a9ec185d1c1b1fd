import { shellQuote } from '../../main/platform/run';

const SCRIPT = 'http.createServer((_, reply) => reply.end(process.cwd())).listen(process.argv[1], "127.0.0.1")';

/** A shell command for a server on loopback that answers with its folder. */
export const webServer = (port: string) => `${shellQuote(process.execPath)} -e ${shellQuote(SCRIPT)} ${port}`;
