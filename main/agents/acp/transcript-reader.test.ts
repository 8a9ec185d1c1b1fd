import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TranscriptReader } from './transcript-reader';

test('a turn’s result is its last whole message, however that was cut, and a new process interrupts it', () => {
  const turn = fc.record({
    ending: fc.constantFrom('completed', 'failed', 'interrupted', 'restart'),
    messages: fc.array(fc.array(fc.string(), { minLength: 1 })),
    noise: fc.json(),
  });
  fc.assert(
    fc.property(fc.array(turn), (turns) => {
      const reader = new TranscriptReader();
      const seen = new Map();
      const add = (entry: object) => reader.add(JSON.stringify(entry)).forEach((each) => seen.set(each.key, each));
      turns.forEach(({ ending, messages, noise }, index) => {
        add({ type: 'prompt', turnId: String(index), text: noise, at: 0 });
        for (const pieces of messages) {
          for (const text of pieces) {
            add({ type: 'message', text });
            add({ type: 'usage', used: 1, size: 2 });
            reader.add(noise);
          }
          add({ type: 'tool', call: { id: 'call' } });
        }
        add(ending === 'restart' ? { type: 'start' } : { type: 'end', status: ending, tokens: null, at: 0 });
        add({ type: 'message', text: 'outside any turn' });
      });
      expect([...seen.values()].map(({ status, result }) => [status, result.message])).toEqual(
        turns.map(({ ending, messages }) => [
          ending === 'restart' ? 'interrupted' : ending,
          messages.at(-1)?.join('') ?? null,
        ]),
      );
      expect(reader.isBusy).toBe(false);
    }),
  );
});
