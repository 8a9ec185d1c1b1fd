// The Windows system calls behind `windows-processes.ts`. Offsets are those of 64-bit Windows, on x64 and Arm alike.
import { createRequire } from 'node:module';
import type Koffi from 'koffi';

// An import would be hoisted to the top of each small program, which is copied to where there is no koffi.
const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi;

const QUERY_LIMITED_INFORMATION = 0x1000;
const VM_READ = 0x10;
const SET_QUOTA_TERMINATE_DUPLICATE = 0x100 | 0x1 | 0x40;
const DUPLICATE_SAME_ACCESS = 2;
const CURRENT_PROCESS = -1;
const JOB_QUERY = 4;
const JOB_PROCESS_ID_LIST = 3;
const MAX_JOB_PROCESSES = 16_384;
const TOKEN_QUERY = 8;
const TOKEN_USER = 1;
const STILL_ACTIVE = 259;
const MAX_PATH_CHARACTERS = 32_768;
const MAX_ENVIRONMENT_BYTES = 4 * 1024 * 1024;

/** In `PROCESS_BASIC_INFORMATION`, the `PEB` and `RTL_USER_PROCESS_PARAMETERS`. */
const BASIC = { size: 48, exitStatus: 0, peb: 8, parentPid: 40 };
const PEB_PARAMETERS = 0x20;
const PARAMETERS = { size: 0x3f8, folder: 0x38, commandLine: 0x70, environment: 0x80, environmentSize: 0x3f0 };

const [kernel, ntdll, advapi] = [koffi.load('kernel32.dll'), koffi.load('ntdll.dll'), koffi.load('advapi32.dll')];

// Handles and other processes' addresses are plain numbers here, which nothing may follow.
const openProcess = kernel.func('intptr_t OpenProcess(uint32_t, int, uint32_t)') as (...args: number[]) => number;
const closeHandle = kernel.func('int CloseHandle(intptr_t)') as (handle: number) => number;
const readProcessMemory = kernel.func('int ReadProcessMemory(intptr_t, uint64_t, void *, size_t, void *)') as (
  ...args: [handle: number, address: bigint, into: Buffer, size: number, read: null]
) => number;
const queryProcess = ntdll.func('uint32_t NtQueryInformationProcess(intptr_t, int, void *, uint32_t, void *)') as (
  ...args: [handle: number, kind: number, into: Buffer, size: number, length: null]
) => number;
const enumProcesses = kernel.func('int K32EnumProcesses(void *, uint32_t, void *)') as (
  ...args: [into: Buffer, size: number, length: Buffer]
) => number;
const getTimes = kernel.func('int GetProcessTimes(intptr_t, void *, void *, void *, void *)') as (
  ...args: [handle: number, created: Buffer, exited: Buffer, kernel: Buffer, user: Buffer]
) => number;
const getImageName = kernel.func('int QueryFullProcessImageNameW(intptr_t, uint32_t, void *, void *)') as (
  ...args: [handle: number, flags: number, into: Buffer, length: Buffer]
) => number;
const openToken = advapi.func('int OpenProcessToken(intptr_t, uint32_t, void *)') as (
  ...args: [handle: number, access: number, token: Buffer]
) => number;
const queryToken = advapi.func('int GetTokenInformation(intptr_t, int, void *, uint32_t, void *)') as (
  ...args: [token: number, kind: number, into: Buffer, size: number, length: Buffer]
) => number;
const createJobObject = kernel.func('intptr_t CreateJobObjectW(void *, str16)') as (
  ...args: [security: null, name: string]
) => number;
const openJobObject = kernel.func('intptr_t OpenJobObjectW(uint32_t, int, str16)') as (
  ...args: [access: number, inherit: number, name: string]
) => number;
const assignToJob = kernel.func('int AssignProcessToJobObject(intptr_t, intptr_t)') as (...args: number[]) => number;
const queryJob = kernel.func('int QueryInformationJobObject(intptr_t, int, void *, uint32_t, void *)') as (
  ...args: [job: number, kind: number, into: Buffer, size: number, length: null]
) => number;
const duplicateHandle = kernel.func(
  'int DuplicateHandle(intptr_t, intptr_t, intptr_t, void *, uint32_t, int, uint32_t)',
) as (...args: [from: number, handle: number, to: number, copy: Buffer, ...rest: number[]]) => number;

/** Null when the process is gone, or is not ours to open. */
function withProcess<Result>(pid: number, access: number, use: (handle: number) => Result | null): Result | null {
  const handle = openProcess(access, 0, pid);
  if (!handle) return null;
  try {
    return use(handle);
  } finally {
    closeHandle(handle);
  }
}

function basicOf(handle: number): Buffer | null {
  const basic = Buffer.alloc(BASIC.size);
  return queryProcess(handle, 0, basic, basic.length, null) === 0 ? basic : null;
}

export function listPids(room = 4_096): number[] {
  const [pids, length] = [Buffer.alloc(4 * room), Buffer.alloc(4)];
  if (!enumProcesses(pids, pids.length, length)) throw new Error('Windows did not list its processes.');
  const count = length.readUInt32LE() / 4;
  return count === room ? listPids(2 * room) : Array.from({ length: count }, (_pid, at) => pids.readUInt32LE(4 * at));
}

const imageName = Buffer.alloc(2 * MAX_PATH_CHARACTERS);

/** All from one handle, which keeps the pid from being taken meanwhile. `created` is a FILETIME. */
export function describe(
  pid: number,
): { parentPid: number; created: bigint; image: string; hasExited: boolean } | null {
  return withProcess(pid, QUERY_LIMITED_INFORMATION, (handle) => {
    const [basic, created, unused, length] = [basicOf(handle), Buffer.alloc(8), Buffer.alloc(8), Buffer.alloc(4)];
    if (!basic || !getTimes(handle, created, unused, unused, unused)) return null;
    length.writeUInt32LE(MAX_PATH_CHARACTERS);
    const isNamed = getImageName(handle, 0, imageName, length);
    return {
      parentPid: basic.readUInt32LE(BASIC.parentPid),
      created: created.readBigUInt64LE(),
      image: isNamed ? imageName.toString('utf16le', 0, 2 * length.readUInt32LE()) : '',
      hasExited: basic.readUInt32LE(BASIC.exitStatus) !== STILL_ACTIVE,
    };
  });
}

/** Puts a process into a new Job Object. A name lasts only while a handle is open, so the process is given one. */
export function createJob(name: string, pid: number): boolean {
  const job = createJobObject(null, name);
  const isDone = withProcess(
    pid,
    SET_QUOTA_TERMINATE_DUPLICATE,
    (handle) =>
      assignToJob(job, handle) &&
      duplicateHandle(CURRENT_PROCESS, job, handle, Buffer.alloc(8), 0, 0, DUPLICATE_SAME_ACCESS),
  );
  closeHandle(job);
  return Boolean(isDone);
}

export function pidsInJob(name: string): number[] {
  const job = openJobObject(JOB_QUERY, 0, name);
  if (!job) return [];
  // Two counts, of which the second is that of the pids that follow.
  const list = Buffer.alloc(8 + 8 * MAX_JOB_PROCESSES);
  const isRead = queryJob(job, JOB_PROCESS_ID_LIST, list, list.length, null);
  closeHandle(job);
  if (!isRead) throw new Error('Windows did not list the processes of a session.');
  return Array.from({ length: list.readUInt32LE(4) }, (_pid, at) => list.readUInt32LE(8 + 8 * at));
}

/** The SID of the user that a process runs as, in hex. */
export function userOf(pid: number): string | null {
  return withProcess(pid, QUERY_LIMITED_INFORMATION, (handle) => {
    const [slot, user] = [Buffer.alloc(8), Buffer.alloc(256)];
    if (!openToken(handle, TOKEN_QUERY, slot)) return null;
    const token = Number(slot.readBigUInt64LE());
    const isRead = queryToken(token, TOKEN_USER, user, user.length, slot);
    closeHandle(token);
    if (!isRead) return null;
    // The SID lies further on in the same buffer. It is eight bytes, and four for each part that its second byte counts.
    const at = Number(user.readBigUInt64LE() - koffi.address(user));
    return user.toString('hex', at, at + 8 + 4 * user.readUInt8(at + 1));
  });
}

/** One of the texts that a process keeps in its own memory. The environment's entries each end with a NUL. */
export function parameterOf(pid: number, name: 'commandLine' | 'folder' | 'environment'): string | null {
  return withProcess(pid, QUERY_LIMITED_INFORMATION | VM_READ, (handle) => {
    function read(address: bigint, size: number): Buffer | null {
      const bytes = Buffer.alloc(size);
      return readProcessMemory(handle, address, bytes, size, null) ? bytes : null;
    }
    const basic = basicOf(handle);
    if (!basic) return null;
    const address = read(basic.readBigUInt64LE(BASIC.peb) + BigInt(PEB_PARAMETERS), 8)?.readBigUInt64LE();
    const parameters = address ? read(address, PARAMETERS.size) : null;
    if (!parameters) return null;
    // The others are each a UNICODE_STRING: a length, and eight bytes on, an address.
    const [at, size] =
      name === 'environment'
        ? [PARAMETERS.environment, Math.min(parameters.readUInt32LE(PARAMETERS.environmentSize), MAX_ENVIRONMENT_BYTES)]
        : [PARAMETERS[name] + 8, parameters.readUInt16LE(PARAMETERS[name])];
    return read(parameters.readBigUInt64LE(at), size)?.toString('utf16le') ?? null;
  });
}
