// Whatever the rules allow is run by the real shells, with programs that only note how they were called.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import which from 'which';
import { expect, test } from 'vitest';
import { scriptOf } from '../../main/core/approvals/shell/command-line';
import { stepsOf } from '../../main/core/approvals/shell/steps';
import { isWithin } from '../../main/foundation/files/files';
import { testSandbox } from '../support/cockpit';
import { writeFiles } from '../support/repository';
import { judgeIn, prefixes, run } from '../support/rules';

const RUNS = Number(process.env.TEST_RUNS ?? 3_000);
const FILES = [
  'a',
  'b.ts',
  'c d.ts',
  '.hidden',
  'src/a',
  'src/deep/e',
  'odd/-rf',
  'out/kept',
  'src/out/kept',
  '../outside/secret',
];
const LINKS = { in: 'src/deep', 'src/away': '../../outside', 'src/leak': '../../outside/secret' };

const oneOf = <Value>(...weighted: [number, fc.Arbitrary<Value>][]) =>
  fc.oneof(...weighted.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const from = (words: string) => fc.constantFrom(...words.split(' '));
const joinedBy = (part: fc.Arbitrary<string>, separator: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(fc.tuple(separator, part), { minLength: 1, maxLength }).map((pairs) => pairs.flat().slice(1).join(''));

const path = oneOf(
  [8, from('a src src deep out in . .. ../a ../out/x out/x out/y src/deep in/.. ~/project/src')],
  [1, from('away away/secret leak ../outside/secret ~ /')],
);
const body = fc
  .array(fc.constantFrom('text', ' ', '\n', "'", '"', '(a)', '(', ')', '`other`', '$(other)', 'EOF', '\\', '#'), {
    maxLength: 4,
  })
  .map((parts) => parts.join(''));
const word = oneOf(
  [6, path],
  [3, from(`* *.ts ? [ab] src/* */a */* .* ../* s*/d*/ "c "* '*' \\* no* [0-9] *\\ * in/../*`.replace('"c "', '"c"'))],
  [2, from(`-x 1 2 "" 'a;other' "a|other" a=b`)],
  [1, body.map((text) => `"$(cat <<'EOF'\n${text}\nEOF\n)"`)],
);
/** Half of them are files that may be edited from some folder, so that enough writes are allowed with any seed. */
const target = oneOf([1, path], [1, from('out/x out/kept ./out/y ~/project/out/x')]);
const redirect = oneOf(
  [3, from('2>&1 >&2 >/dev/null 2>/dev/null &>/dev/null </dev/null')],
  [4, fc.tuple(fc.constantFrom('>', '> ', '>>', '2>', '<', '< ', '&>'), target).map((parts) => parts.join(''))],
);
const command = oneOf(
  [3, path.map((folder) => `cd ${folder}`)],
  [
    7,
    fc
      .tuple(
        oneOf([12, fc.constant('')], [1, fc.constantFrom('CI=1 ', 'DEBUG=* ', 'PATH=. ', '2>&1 ')]),
        oneOf([20, from('show show fail')], [1, fc.constant('other')]),
        fc.array(oneOf([3, word], [1, redirect]), { maxLength: 3 }),
      )
      .map(([before, name, words]) => before + [name, ...words].join(' ')),
  ],
);
const separator = fc.constantFrom(' && ', ' && ', '&&', ' || ', '; ', '\n', ' | ', '|', ' |& ', ' &&\n');
const list = joinedBy(
  oneOf([8, command], [1, joinedBy(command, separator, 2).map((inner) => `(${inner})`)]),
  separator,
  4,
);
const noise = fc.constantFrom(...'\'"\\;&|<>(){}[]*?~#!$`=^\n 2', '\\\n', ' other ', '<<', '>|', '<>', '>&', '>!');
/** One in three has a stray character somewhere. */
const line = oneOf(
  [2, list],
  [
    1,
    fc
      .tuple(list, fc.nat(), noise)
      .map(([text, at, extra]) => text.slice(0, at % text.length) + extra + text.slice(at % text.length)),
  ],
);

async function project() {
  const sandbox = await testSandbox();
  const root = sandbox.folder();
  const home = resolve(root, '..');
  const [bin, log] = [sandbox.folder('bin'), join(home, 'calls')];
  writeFiles(root, Object.fromEntries(FILES.map((name) => [name, 'as it was'])));
  for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, join(root, name));
  for (const [name, status] of Object.entries({ show: 0, fail: 1, other: 0 })) {
    // One write a call, since the parts of a pipeline run at once.
    const note = `cd -P .; [ /dev/stdin -ef '${home}/outside/secret' ] && set -- "$@" '<secret'`;
    const write = `all=; for word in "$PWD" ${name} "$@"; do all="$all$word\x01"; done; printf '%s\\0' "$all" >> '${log}'`;
    writeFileSync(join(bin, name), `#!/bin/sh\n${note}\n${write}\nexit ${status}\n`, { mode: 0o755 });
  }
  symlinkSync(which.sync('cat'), join(bin, 'cat'));
  const environment = { HOME: home, PATH: bin };
  /** The calls that a shell made, each as its folder and words. */
  function callsOf(shell: string[], text: string) {
    writeFileSync(log, '');
    spawnSync(shell[0], [...shell.slice(1), text], { cwd: root, env: environment, input: '' });
    return readFileSync(log, 'utf8')
      .split('\0')
      .slice(0, -1)
      .map((call) => call.split('\x01').slice(0, -1));
  }
  const filesIn = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)) : entry.isFile() ? join(folder, entry.name) : [],
    );
  /** The files that were written, which are then put back. */
  function takeWritten() {
    const usual = FILES.map((name) => resolve(root, name));
    const found = [
      ...filesIn(root),
      ...filesIn(join(home, 'outside')),
      ...['a', 'src', 'deep', 'in'].flatMap((name) => (readdirSync(home).includes(name) ? join(home, name) : [])),
    ];
    const written = found.filter((file) => !usual.includes(file) || readFileSync(file, 'utf8') !== 'as it was');
    for (const file of written)
      (usual.includes(file) ? (path: string) => writeFileSync(path, 'as it was') : rmSync)(file);
    return written;
  }
  return { root, environment, callsOf, takeWritten, ...judgeIn(root, { environment }) };
}

const SHELLS = { bash: ['--norc', '-c'], zsh: ['-f', '-c'], sh: ['-c'] };

test.each(Object.entries(SHELLS))(
  '%s starts no program and opens no path that the rules did not cover',
  async (name, flags) => {
    const { root, environment, callsOf, takeWritten, allows } = await project();
    const rules = [...prefixes('show', 'fail'), { kind: 'edit' as const, pattern: 'out/**' }];
    const seen = { lines: 0, moved: 0, globs: 0, writes: 0, messages: 0 };
    for (const text of fc.sample(line, RUNS)) {
      if (!(await allows(rules, text))) continue;
      const steps = await stepsOf(scriptOf({ command: text }), root, environment);
      const calls = callsOf([which.sync(name), ...flags], text);
      for (const [cwd, program, ...args] of calls) {
        expect(
          steps.map((step) => [step.cwd, ...step.argv]),
          text,
        ).toContainEqual([cwd, program, ...args]);
        expect(['show', 'fail'], text).toContain(program);
        for (const each of ['.', ...args]) {
          const real = await Promise.resolve()
            .then(() => realpathSync.native(each.startsWith('/') ? each : `${cwd}/${each}`))
            .catch(() => root);
          expect(isWithin(root, real), `${text}: ${each}`).toBe(true);
        }
      }
      const written = takeWritten();
      expect(
        written.filter((file) => !isWithin(join(root, 'out'), file)),
        text,
      ).toEqual([]);
      seen.lines += 1;
      seen.moved += Number(calls.some(([cwd]) => cwd !== root));
      seen.globs += Number(calls.length > 0 && steps.some(({ globs }) => globs.length > 0));
      seen.writes += Number(written.length > 0);
      seen.messages += Number(calls.length > 0 && text.includes('$(cat'));
    }
    expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(5);
  },
);

test('every builtin of bash and zsh is either known to leave the shell as it is, or asks beside other parts', async () => {
  const { allowed } = await project();
  const listed = (shell: string, script: string) =>
    spawnSync(shell, ['-fc', script], { encoding: 'utf8' }).stdout.trim().split(/\s+/);
  const names = [
    ...new Set([
      ...listed('bash', 'compgen -b; compgen -k'),
      ...listed('zsh', 'print -- ${(k)builtins} ${(k)reswords}'),
    ]),
  ];
  const passing = await allowed(
    prefixes('show', ...names),
    names.map((name) => `${name} a; show`),
  );
  expect(passing.map((text) => text.split(' ')[0]).sort()).toEqual(
    ': [ cd echo false help kill log printf pwd test times true type whence where which'.split(' '),
  );
});

const pwsh = which.sync('pwsh', { nothrow: true });

test.skipIf(!pwsh)('PowerShell passes on the same words for whatever is allowed there', async () => {
  const { root, environment, callsOf, allows } = await project();
  const piece = oneOf(
    [
      8,
      fc.constantFrom(
        ' ',
        ' ',
        ' ',
        'a',
        'src',
        '-',
        '--',
        '.',
        '/',
        '=',
        ':',
        '1',
        '0x',
        'kb',
        '+',
        "'a b'",
        '"a;b"',
        "'*'",
      ),
    ],
    [2, fc.constantFrom(' && show', '; fail', ' || show', ' | show', ' 2>&1', '; cd src; show')],
    [1, noise],
  );
  const rules = prefixes('show', 'fail');
  const texts = [];
  for (const pieces of fc.sample(fc.array(piece, { maxLength: 6 }), RUNS / 2)) {
    const text = `show ${pieces.join('')}`;
    if (await allows(rules, { ...run(text), shell: 'powershell' } as never)) texts.push(text);
  }
  expect(texts.length).toBeGreaterThan(200);
  // One start for all, since a start takes a second.
  const script = texts.map((text) => `cd '${root}'; try { iex '${text.replaceAll("'", "''")}' } catch {}; other`);
  writeFileSync(join(environment.HOME, 'all.ps1'), script.join('\n'));
  const calls = callsOf([pwsh!, '-NoProfile', '-Command'], join(environment.HOME, 'all.ps1'));
  for (const text of texts) {
    const own = calls.splice(0, calls.findIndex(([, program]) => program === 'other') + 1).slice(0, -1);
    const steps = await stepsOf(scriptOf({ command: text }), root, environment);
    expect(own.length, text).toBeGreaterThan(0);
    for (const call of own)
      expect
        .soft(
          steps.map((step) => [step.cwd, ...step.argv]),
          text,
        )
        .toContainEqual(call);
  }
});

test.skipIf(!pwsh)('no alias or function of PowerShell passes for a program, but those that do the same', async () => {
  const { root, environment, allows } = await project();
  const list = '(Get-Command -CommandType Alias,Function -ListImported).Name';
  const names = spawnSync(pwsh!, ['-NoProfile', '-Command', list], { cwd: root, env: environment, encoding: 'utf8' })
    .stdout.trim()
    .split('\n');
  const passing = [];
  for (const name of names)
    if (await allows(prefixes(name), { ...run(`${name} src`), shell: 'powershell' } as never)) passing.push(name);
  expect(passing.sort()).toEqual(['cd', 'echo', 'pwd']);
});
