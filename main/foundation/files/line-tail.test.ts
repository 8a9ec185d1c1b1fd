import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { LineTail } from './line-tail';

test('each line of a transcript is read once and whole, wherever its writes were cut', async () => {
  const { home } = await testSandbox();
  let files = 0;
  const line = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\n'));
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.array(fc.nat(30), { maxLength: 6 }), async (lines, steps) => {
      const path = join(home, `${++files}.jsonl`);
      let rest = Buffer.from(`${lines.map((text) => `${text}\n`).join('')}unfinished`);
      const tail = new LineTail(path, { offset: 0 });
      const read: string[] = [];
      for (const step of [...steps, Infinity]) {
        appendFileSync(path, rest.subarray(0, step));
        rest = rest.subarray(step);
        await tail.read((text) => read.push(text));
      }
      expect(read).toEqual(lines);
    }),
  );
});
