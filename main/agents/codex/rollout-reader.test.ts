import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RolloutReader } from './rollout-reader';

const ENDINGS = {
  completed: { type: 'task_complete' },
  failed: { type: 'task_complete', error: { message: 'No' } },
  interrupted: { type: 'turn_aborted' },
  abandoned: null,
};

test('each turn gets its own prompt, ending and tokens, whatever else the rollout holds', () => {
  const turn = fc.record({
    ending: fc.constantFrom(...(Object.keys(ENDINGS) as (keyof typeof ENDINGS)[])),
    prompt: fc.string(),
    requests: fc.nat(3),
    noise: fc.json(),
  });
  fc.assert(
    fc.property(fc.array(turn), (turns) => {
      const reader = new RolloutReader();
      const seen = new Map();
      const read = (line: string) => reader.add(line).forEach((each) => seen.set(each.key, each));
      const line = (turn_id: string, payload: object) =>
        JSON.stringify({ timestamp: '2026-01-01T00:00:00.000Z', type: 'event_msg', payload: { turn_id, ...payload } });
      const said = (text: string) => ({ item: { type: 'UserMessage', id: 'u', content: [{ text }] } });
      const usage = { input_tokens: 5, cached_input_tokens: 1, output_tokens: 10 };

      turns.forEach(({ ending, prompt, requests, noise }, index) => {
        const key = String(index);
        read(line(key, { type: 'task_started' }));
        read(line(key, said(prompt)));
        for (let count = 0; count < requests; count++) {
          read(line(key, { usage }));
          read(line(key, said(noise)));
          read(line('another turn', { type: 'task_complete', usage }));
          read(line(key, { type: 'task_complete' }).slice(0, -2));
          read(noise);
        }
        if (ENDINGS[ending]) read(line(key, ENDINGS[ending]));
        expect(reader.isBusy).toBe(ending === 'abandoned');
      });
      read(line('last', { type: 'task_started' }));

      expect(
        [...seen.values()].map(({ prompt, status, result }) => [prompt.text, status, result.tokens?.output ?? 0]),
      ).toEqual(
        turns.map(({ prompt, ending, requests }) => [
          prompt,
          ending === 'abandoned' ? 'interrupted' : ending,
          requests * 10,
        ]),
      );
    }),
  );
});
