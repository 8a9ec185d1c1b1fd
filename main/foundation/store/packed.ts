import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// The lowest quality that finds repeats far apart. Higher ones take twice the time and gain little.
const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_LGWIN]: 24 };

/** A large value, as compressed JSON for a BLOB column. */
export const pack = (value: unknown): Buffer => brotliCompressSync(JSON.stringify(value), { params });

/** The JSON text of what was packed. */
export const unpack = (packed: Buffer): string => brotliDecompressSync(packed).toString();
