import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Conversation, textOf } from './conversation';
import type { Entry } from './model';

const placed = (entries: Entry[]) => entries.map((entry, offset) => ({ ...entry, offset }));
const fold = (...entries: Entry[]) => new Conversation().add(placed(entries));
const prompt = (text: string, follows?: string): Entry => ({ type: 'prompt', turnId: text, text, at: 0, follows });
const END: Entry = { type: 'end', status: 'completed', tokens: null, at: 0 };

test('a call is completed across a message that steers its turn, and its id is free in the next turn', () => {
  const { items } = fold(
    { type: 'tool', call: { id: '1', title: 'make' } },
    prompt('faster'),
    { type: 'tool', call: { id: '1', title: undefined, output: 'made' } },
    { type: 'tool-output', id: '1', output: 'Exit code 0: made' },
    END,
    { type: 'tool', call: { id: '1', title: 'clean' } },
  );
  expect(items.map(textOf)).toEqual(['make\nmade', 'faster', 'clean']);
});

test('a rewind keeps what it took back, marked', () => {
  const { items } = fold(
    prompt('one', 'a'),
    prompt('two', 'b'),
    { type: 'message', text: 'wrong' },
    prompt('three', 'b'),
  );
  expect(items.map(({ type, undone }) => (undone ? 'undone' : type))).toEqual([
    'prompt',
    'undone',
    'undone',
    'break',
    'prompt',
  ]);
});

const word = fc.constantFrom('a', 'b', 'c');
const entry = fc.oneof<fc.Arbitrary<Entry>[]>(
  fc.tuple(word, word).map(([text, follows]) => prompt(text, follows)),
  word.map((text) => ({ type: 'message', text })),
  word.map((id) => ({ type: 'tool', call: { id, title: id } })),
  word.map((text) => ({ type: 'plan', steps: [{ text, status: 'pending' }] })),
  fc.constantFrom<Entry>(END, { type: 'image', mediaType: 'image/png' }, { type: 'break', kind: 'unreadable' }),
);

test('however entries are split into batches they give the same items, with keys of their own and every word', () => {
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 30 }), fc.nat(30), (entries, cut) => {
      const all = entries.map((each, index) => ({ ...each, offset: Math.floor(index / 2) }));
      const { items } = new Conversation().add(all);
      expect(new Conversation().add(all.slice(0, cut)).add(all.slice(cut)).items).toEqual(items);
      expect(new Set(items.map(({ key }) => key)).size).toBe(items.length);
      const said = (list: { type: string; text?: string }[]) => list.flatMap(({ text }) => text ?? []).join('');
      expect(said(items)).toBe(said(entries));
    }),
  );
});
