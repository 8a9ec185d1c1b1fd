import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../../e2e/support/cockpit';
import { asCommandLine } from '../../../../shared/features/approvals/rule';
import { shellQuote } from '../../../platform/run';
import { readPlainCommand, unwrapShell } from './command-line';

const INERT = [' ', ' ', ' ', 'a', 'b', '-x', '=', '/', '.', ',', ':', 'é', '\t', '%', '1', '@', '+'];
const QUOTED = [
  "''",
  '""',
  "'a b'",
  '"a b"',
  "'*'",
  '"\\""',
  '"\\a"',
  '"\\\\"',
  '"\\$"',
  '"$"',
  '"!"',
  '"a\nb"',
  '"\\\n"',
  '\\ ',
  '\\;',
];
const ACTIVE = [
  ...'\'"\\;&|<>(){}[]*?~#!$`^\n\r\u00a0',
  '\\\n',
  '&&',
  '$a',
  '${a}',
  '$(show)',
  "$'\\x41'",
  '$"a"',
  '{a,b}',
  '{1..2}',
  '@(a)',
  'a=',
  ' show',
];

const piece = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...INERT) },
  { weight: 3, arbitrary: fc.constantFrom(...QUOTED) },
  { weight: 2, arbitrary: fc.constantFrom(...ACTIVE) },
);
const line = fc
  .tuple(
    fc.constantFrom('show ', 'show ', ' show', "sh'ow' ", 'a=b show ', '\\show '),
    fc.array(piece, { maxLength: 8 }),
  )
  .map(([start, pieces]) => start + pieces.join(''));

test('whatever is read as one plain command is exactly what bash runs, wrapped or not', async () => {
  const { home } = await testSandbox();
  for (const name of ['a', 'b', 'ab']) writeFileSync(join(home, name), '');
  const samples = fc.sample(line, 20_000).flatMap((text) => {
    const { argv } = readPlainCommand(text);
    expect(readPlainCommand(unwrapShell(`/bin/bash -lc ${shellQuote(text)}`)).argv).toEqual(argv);
    return argv?.[0] === 'show' ? [{ text, argv }] : [];
  });
  expect(samples.length).toBeGreaterThan(3_000);

  // Any other command, a second call or an error would show in the output too.
  const script = [
    'exec 2>&1; a=expanded',
    'show() { printf "%s\\0" show "$@"; }',
    ...samples.map(({ text }) => `eval ${shellQuote(text)}; printf '\\1'`),
  ];
  const output = execFileSync('bash', ['--norc', '-s'], { cwd: home, env: { HOME: home }, input: script.join('\n') });
  const ran = output.toString().split('\x01').slice(0, -1);
  samples.forEach(({ text, argv }, index) => expect(ran[index].split('\0'), text).toEqual([...argv, '']));
});

test('the words of a rule survive being shown and read again', () => {
  const word = fc
    .array(fc.constantFrom(...INERT, ...'\'"\\;&|*~#!\n'), { maxLength: 5 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(word), (args) => {
      expect(readPlainCommand(asCommandLine(['show', ...args])).argv).toEqual(['show', ...args]);
    }),
  );
});

test.each([
  ['npm test # and more', 'has a comment'],
  ['time npm test', 'has shell syntax that rules do not cover'],
  ['export A=b', 'assigns a variable'],
  ['npm\u200b test', 'has an invisible character'],
  ["npm 'test", 'does not parse'],
  [`npm ${'x'.repeat(30_000)}`, 'is too long'],
])('%# names its obstacle', (text, obstacle) => {
  expect(readPlainCommand(text)).toEqual({ obstacle });
});

test('only a system shell is unwrapped, and only with nothing after its script', () => {
  for (const line of ["./bash -lc 'npm test'", "bash -lc 'npm test' more", "'bash -lc' ls", './pwsh -Command ls'])
    expect(unwrapShell(line)).toBe(line);
});
