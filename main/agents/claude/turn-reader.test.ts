import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pastesFor } from './message';
import { ClaudeTurnReader } from './turn-reader';

const timestamp = new Date(0).toISOString();
const ENDINGS = {
  completed: { type: 'system', subtype: 'turn_duration' },
  interrupted: {
    type: 'user',
    uuid: 'x',
    message: { content: [{ type: 'text', text: '[Request interrupted by user]' }] },
  },
  failed: { type: 'assistant', isApiErrorMessage: true, message: { id: 'error', content: 'API Error' } },
};

test('each turn gets its own ending and tokens, whatever else the transcript holds', () => {
  const turn = fc.record({
    status: fc.constantFrom('completed', 'interrupted', 'failed'),
    messages: fc.nat(3),
    blocks: fc.integer({ min: 1, max: 3 }),
    noise: fc.json(),
  });
  fc.assert(
    fc.property(fc.array(turn), (turns) => {
      const reader = new ClaudeTurnReader();
      const seen = new Map();
      const add = (record: object) =>
        reader.add(JSON.stringify({ timestamp, ...record })).forEach((each) => seen.set(each.key, each));
      turns.forEach(({ status, messages, blocks, noise }, index) => {
        add({ type: 'user', uuid: String(index), origin: { kind: 'human' }, message: { content: noise } });
        for (let count = 0; count < messages * blocks; count++) {
          add({
            type: 'assistant',
            message: { id: `m${count % messages}`, content: [], usage: { output_tokens: 10 } },
          });
          add({ type: 'user', uuid: 'result', message: { content: [{ type: 'tool_result', content: noise }] } });
          reader.add(noise);
        }
        add(ENDINGS[status]);
      });
      expect([...seen.values()].map(({ status, result }) => [status, result.tokens?.output ?? 0])).toEqual(
        turns.map(({ status, messages }) => [status, messages * 10]),
      );
      expect(reader.isBusy).toBe(false);
    }),
  );
});

test('the pastes of a message are small, and add up to it', () => {
  const text = fc.array(fc.constantFrom('\n', '!', '🚀', 'x'.repeat(450), ' ')).map((parts) => `${parts.join('')}.`);
  fc.assert(
    fc.property(text, (message) => {
      const pastes = pastesFor(message);
      expect(pastes.join('').trim()).toBe(message.trim());
      expect(pastes[0]).not.toMatch(/^!/);
      for (const paste of pastes)
        expect([paste.length <= 750, paste.split('\n').length <= 2, /\p{Cs}/u.test(paste)]).toEqual([
          true,
          true,
          false,
        ]);
    }),
  );
  expect(Math.max(...pastesFor('🚀'.repeat(2000)).map(({ length }) => length))).toBeLessThanOrEqual(750);
});
