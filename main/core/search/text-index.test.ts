import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold, wordsOf } from '../../../shared/features/search/text';
import { INDEX_SCHEMA, TextIndex } from './text-index';

const textOf = (maxLength: number) => fc.string({ unit: fc.constantFrom(...'abAé"*_ \nя𐐨数'), maxLength });
const document = fc.record({
  position: fc.integer({ min: 1, max: 8 }),
  sessionId: fc.constantFrom('kept', 'deleted'),
  text: textOf(12),
  context: textOf(4),
});

function termsIn(db: Sqlite.Database) {
  return ['words', 'pairs'].flatMap((table) =>
    db
      .exec(`CREATE VIRTUAL TABLE ${table}Terms USING fts5vocab (${table}, 'row')`)
      .prepare(`SELECT term FROM ${table}Terms`)
      .all(),
  );
}

test('words of any length find what a scan finds, also after texts are replaced and deleted', () => {
  const queries = fc.array(fc.tuple(textOf(6), fc.boolean()), { minLength: 10 });
  fc.assert(
    fc.property(fc.array(document, { minLength: 5 }), queries, (documents, asked) => {
      const db = new Sqlite().exec(INDEX_SCHEMA);
      const index = new TextIndex(db);
      for (const each of documents) index.put('approval', { ...each, sourceId: '', at: 0 });
      index.removeSession('deleted');
      const left = [...new Map(documents.map((each) => [each.position, each])).values()]
        .filter(({ sessionId }) => sessionId === 'kept')
        .sort((a, b) => b.position - a.position);
      for (const [query, withContext] of asked) {
        const words = wordsOf(query);
        if (words.length === 0) continue;
        const scanned = left.filter(({ text, context }) =>
          words.every((word) => fold(withContext ? `${text} ${context}` : text).includes(word)),
        );
        const found = index.find({ kind: 'approval', words, withContext, limit: 10 });
        expect(found.map(({ position }) => position)).toEqual(scanned.map(({ position }) => position));
      }
      index.removeSession('kept');
      expect(termsIn(db)).toEqual([]);
      db.close();
    }),
  );
});

test('a short text is kept once and a long one only compressed, and both are found whole and erased', () => {
  const db = new Sqlite().exec(INDEX_SCHEMA);
  const index = new TextIndex(db);
  const texts = ['git push the short one \uD800', 'git push the long one\n'.repeat(500)];
  for (const [at, text] of texts.entries())
    index.put('approval', { position: at + 1, sessionId: 'only', sourceId: '', at, text, context: '' });

  const copiesOf = (phrase: string) => db.serialize().toString('latin1').split(phrase).length - 1;
  expect(copiesOf('the short one')).toBe(1);
  expect(copiesOf('the long one\ngit push the long one')).toBe(0);
  const found = index.find({ kind: 'approval', words: ['push', 'gi'], limit: 10 });
  expect(found.map(({ text }) => text)).toEqual([texts[1], 'git push the short one \uFFFD']);
  index.removeSession('only');
  expect(termsIn(db)).toEqual([]);
});
