// The one macOS system call behind `macos-processes.ts`.
import { createRequire } from 'node:module';
import type Koffi from 'koffi';

// An import would be hoisted to the top of each small program, which is copied to where there is no koffi.
const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi;
const { EINVAL, EIO, ENOMEM } = koffi.os.errno;

const call = koffi
  .load('/usr/lib/libSystem.B.dylib')
  .func('int sysctl(void *, uint32_t, void *, void *, void *, size_t)') as (
  ...args: [name: Int32Array, words: number, into: Buffer | null, size: BigUint64Array, value: null, valueSize: 0]
) => number;

/** Empty when it is about a process that is gone, or is not ours to read. */
export function sysctl(...name: number[]): Buffer {
  const size = new BigUint64Array(1);
  const read = (into: Buffer | null): number =>
    call(Int32Array.from(name), name.length, into, size, null, 0) === 0 ? 0 : koffi.errno();
  for (;;) {
    let error = read(null);
    const value = Buffer.alloc(Number(size[0]));
    error ||= read(value);
    if (error === 0) return value.subarray(0, Number(size[0]));
    if (error === EINVAL || error === EIO) return Buffer.alloc(0);
    // The value outgrew the size that the first call gave.
    if (error !== ENOMEM) throw new Error(`sysctl ${name.join('.')} failed with error ${error}.`);
  }
}
