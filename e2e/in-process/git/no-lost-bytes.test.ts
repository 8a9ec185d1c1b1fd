import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ChangedFile } from '../../../shared/features/worktrees/model';
import { linesOf } from '../../../shared/lib/hunks';
import { toFailure } from '../../../shared/protocol/errors';
import { writeFiles } from '../../support/repository';
import { filesIn, testCheckout } from '../support/checkout';

const RUNS = Number(process.env.TEST_RUNS ?? 8);

// Git converts the line endings of the first, and hides the second's lines that start with "local".
const TRACKED = ['crlf.win', 'filtered.nb', 'a.txt', 'dir/b "ü".txt'];
const PATHS = [...TRACKED, 'dir', 'a.txt/inside', 'new.txt', 'dir/.env'];
const ATTRIBUTES = '*.win text eol=crlf\n*.nb filter=strip\n';

const path = fc.constantFrom(...PATHS);
const edit = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      kind: fc.constantFrom('insert', 'replace'),
      path,
      at: fc.nat(40),
      start: fc.constantFrom('', '', 'local ', '\xff'),
      end: fc.constantFrom('\n', '\n', '\r\n'),
    }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('delete', 'link', 'chmod', 'stage', 'binary'), path }) },
);
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;
const edits = (minLength: number) => fc.array(edit, { minLength, maxLength: 4 });

/** Every line that is written is unlike all others, so that one that is lost is missed. */
function editor(root: string, stage: (path: string) => void) {
  let count = 0;
  return (change: Edit) => {
    const file = join(root, change.path);
    const files = filesIn(root);
    const old = files[change.path]?.slice(4);
    if (change.kind === 'stage') return void (old && !change.path.endsWith('.env') && stage(change.path));
    if (change.kind === 'chmod') return void (old && !old.startsWith('->') && chmodSync(file, 0o700));
    if (dirname(change.path) in files) rmSync(dirname(file));
    mkdirSync(dirname(file), { recursive: true });
    if (old === undefined || old.startsWith('->') || !('at' in change)) rmSync(file, { recursive: true, force: true });
    if (change.kind === 'link') symlinkSync(`target-${++count}`, file);
    if (change.kind === 'binary') writeFileSync(file, `\0word-${++count}\n`);
    if (!('at' in change)) return;
    const lines = old?.startsWith('->') ? [] : linesOf(old ?? '');
    lines.splice(
      change.at % (lines.length + 1),
      change.kind === 'replace' ? 1 : 0,
      `${change.start}word-${++count}${change.end}`,
    );
    writeFileSync(file, lines.join(''), 'latin1');
  };
}

/** Checks that each line that a file has lost was shown as added, or belongs to a file that was shown as going whole. */
function expectOnlyShownLost(
  before: Record<string, string>,
  after: Record<string, string>,
  shown: ChangedFile[],
  isWhole: boolean,
) {
  for (const [name, content] of Object.entries(before)) {
    const file = shown.find((each) => each.path === name || each.movedFrom === name);
    if (!file) expect(after[name], name).toBe(content);
    if (!file?.diff || isWhole || file.movedFrom !== null) continue;
    const kept = linesOf(after[name]?.slice(4) ?? '');
    const added = file.diff.filter((line) => line.startsWith('+')).join('\n');
    for (const line of linesOf(content.slice(4)).filter((each) => !kept.includes(each)))
      expect(added, `${name}: ${JSON.stringify(line)}`).toMatch(new RegExp(`${/\w+-\d+/.exec(line)![0]}\\b`));
  }
}

test(
  'no undo or discard loses a byte that it did not show, and each is put back exactly',
  { timeout: 20_000 * RUNS },
  async () => {
    const { repo, call, worker, deny } = await testCheckout();
    const start = Object.fromEntries(
      TRACKED.map((name, file) => [
        name,
        Array.from({ length: 24 }, (_each, line) => `line${file}-${line}\n`).join(''),
      ]),
    );
    repo.git('config', 'filter.strip.clean', "sed '/^local /d'");
    repo.git('config', 'filter.strip.smudge', 'cat');
    const base = repo.commit({ ...start, '.gitattributes': ATTRIBUTES });
    const one = await worker();
    const session = one.id;
    const apply = editor(repo.path, (name) => repo.git('add', '--', name));
    const done = { undo: 0, hunk: 0, file: 0 };

    async function check(kind: keyof typeof done, shown: ChangedFile[], act: () => Promise<unknown>) {
      const before = filesIn(repo.path);
      const count = (await call('changes.history', { session })).length;
      const refusal = await act().then(() => null, toFailure);
      if (refusal) expect(['UNDO_CONFLICT', 'NOTHING_TO_UNDO', 'WOULD_LOSE_WORK']).toContain(refusal.code);
      if ((await call('changes.history', { session })).length === count)
        return expect(filesIn(repo.path)).toEqual(before);
      done[kind]++;
      expectOnlyShownLost(before, filesIn(repo.path), shown, kind === 'file');
      await call('changes.restore', { session });
      expect(filesIn(repo.path)).toEqual(before);
    }

    await fc.assert(
      fc.asyncProperty(edits(0), edits(1), edits(0), fc.nat(), async (earlier, byAgent, later, pick) => {
        repo.git('clean', '-ffdxq');
        repo.git('reset', '--hard', base);
        writeFiles(repo.path, { 'crlf.win': start['crlf.win'].replaceAll('\n', '\r\n'), 'dir/.env': 'secret-0\n' });
        // With a change at the end of each file, most others make a second hunk.
        for (const name of TRACKED)
          apply({ kind: 'insert', path: name, at: 24, start: '', end: name.endsWith('.win') ? '\r\n' : '\n' });
        earlier.forEach(apply);
        const { turn } = await one.turn(() => byAgent.forEach(apply));
        later.forEach(apply);

        const effect = await call('turn.changes', { turn });
        await check('undo', effect.files, () => call('turn.undo', { turn, fingerprint: effect.fingerprint }));
        // The agent asks to run each note that it gets.
        while ((await call('turn.list', { session })).some(({ endedAt }) => endedAt === null))
          await deny(await one.card());

        const { files, fingerprint } = await call('changes.show', { session });
        const hunksOf = ({ diff }: ChangedFile) => (diff ?? []).join('\n').split(/\n(?=@@ )/);
        const file = files.find((each) => hunksOf(each).length > 1) ?? files[pick % files.length];
        const hunks = hunksOf(file);
        const index = pick % hunks.length;
        if (hunks.length > 1 && !file.diff!.includes('\\ No newline at end of file'))
          await check('hunk', [{ ...file, diff: hunks[index].split('\n') }], () =>
            call('changes.discard', { session, fingerprint, hunks: [`${file.path}:${index + 1}`] }),
          );
        const whole = files[pick % files.length];
        await check('file', [whole], () => call('changes.discard', { session, paths: [whole.path] }));
      }),
      { numRuns: RUNS, endOnFailure: true },
    );
    expect(Math.min(...Object.values(done)), JSON.stringify(done)).toBeGreaterThan(0);
  },
);
