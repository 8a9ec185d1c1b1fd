import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type Koffi from 'koffi';

/** The `getsockopt` level and option whose value begins with the peer's pid. */
export type PeerOption = [level: number, option: number];

type GetOption = (descriptor: number, level: number, option: number, value: Int32Array, size: Uint32Array) => number;

let getOption: GetOption | undefined;

/** The process that connected, as the kernel saw it. Node itself cannot tell. */
export function peerPid(socket: Socket, option: PeerOption): number | null {
  // Loaded on first use: it takes memory, and the small programs are copied to where there is no koffi.
  getOption ??= (createRequire(import.meta.url)('koffi') as typeof Koffi)
    .load(null)
    .func('int getsockopt(int, int, int, void *, void *)') as GetOption;
  const descriptor = (socket as Socket & { _handle: { fd: number } | null })._handle?.fd ?? -1;
  const value = new Int32Array(3);
  return getOption(descriptor, ...option, value, Uint32Array.of(value.byteLength)) === 0 ? (value[0] ?? null) : null;
}
