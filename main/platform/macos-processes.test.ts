import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { macosProcesses as processes } from './macos-processes';

const ps = (...args: string[]) => execFileSync('/bin/ps', args, { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } });

/** What macOS would answer, from what `ps` and /proc say here. */
function imitateSysctl(...[, kind, first, pid]: number[]) {
  if (kind === 49) {
    const [args, environment] = ['cmdline', 'environ'].map((name) => readFileSync(`/proc/${first}/${name}`, 'utf8'));
    const raw = Buffer.from(`1234${process.execPath}\0\0\0${args}${environment}\0ptr_munge=\0\0`);
    raw.writeInt32LE(args.split('\0').length - 1);
    return raw;
  }
  const rows = ps('-A', '-o', 'pid=,ppid=,pgid=,tpgid=,uid=,lstart=').trim().split('\n');
  const records = rows.map((row) => {
    const words = row.trim().split(/ +/);
    const record = Buffer.alloc(648);
    [40, 560, 564, 576, 420].forEach((offset, column) => record.writeInt32LE(Number(words[column]), offset));
    record.writeBigInt64LE(BigInt(Date.parse(`${words.slice(5).join(' ')} UTC`) / 1000));
    record.write('a-links-target', 243);
    return record;
  });
  return Buffer.concat(records.filter((record) => pid === undefined || record.readInt32LE(40) === pid));
}

// On a Mac these tests ask the real kernel.
vi.mock('./darwin', (real) => (process.platform === 'darwin' ? real() : { sysctl: imitateSysctl }));

async function startChild(script = '', ...args: string[]) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'design review ')));
  const argv = ['-e', `${script}; console.log(); setInterval(() => {}, 1000)`, ...args];
  const child = spawn(process.execPath, argv, { cwd, env: { A: 'b c=d', EMPTY: '', LAST: 'é' }, detached: true });
  const exited = once(child, 'exit');
  const end = () => (child.kill(), exited);
  onTestFinished(async () => void (await end(), rmSync(cwd, { recursive: true })));
  await once(child.stdout, 'data');
  return { pid: child.pid!, cwd, argv, end };
}

test('a process is described as ps describes it, with its exact arguments and environment', async () => {
  const { pid, argv, cwd, end } = await startChild('', 'design review/', '', '代码');
  const start = ps('-p', String(pid), '-o', 'lstart=').trim();
  const expected = { pid, parentPid: process.pid, group: pid, name: 'node', start, zombie: false };
  expect(await processes.query(pid)).toMatchObject([expected]);
  const listed = (await processes.query()).find((info) => info?.pid === pid)!;
  expect(listed).toMatchObject(expected);
  expect(listed.foregroundGroup).toBeLessThan(1);
  expect(processes.isOwnStart(start, listed)).toBe(true);
  expect(processes.isOwnStart('Fri Dec  4 09:05:01 2020', listed)).toBe(false);
  expect(await processes.argumentsOf(pid)).toEqual([process.execPath, ...argv]);
  expect(await processes.environmentOf(pid)).toMatchObject({ A: 'b c=d', EMPTY: '', LAST: 'é' });
  expect(await processes.isOurs(pid)).toBe(true);
  expect(await processes.workingFolder(pid)).toBe(cwd);

  await end();
  expect([await processes.query(pid), await processes.isOurs(pid)]).toEqual([[], null]);
});

test('a program that has set its title still shows its environment', async () => {
  const { pid } = await startChild('process.title = "agent"', 'one', 'two');
  expect((await processes.argumentsOf(pid)).filter(Boolean)).toEqual(['agent']);
  expect(await processes.environmentOf(pid)).toMatchObject({ A: 'b c=d', LAST: 'é' });
});

test('whoever has a lock file open holds it', async () => {
  const { pid, cwd } = await startChild('fs.openSync("held.lock", "w")');
  writeFileSync(join(cwd, 'left.lock'), '');
  const holders = ['held', 'left', 'missing'].map((name) => processes.flocks.holdersOf(join(cwd, `${name}.lock`)));
  expect(await Promise.all(holders)).toEqual([[pid], [], []]);
});
