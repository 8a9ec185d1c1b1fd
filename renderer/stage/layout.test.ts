import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_PREFERENCES, Layout } from '../../shared/model/preferences';
import { withoutSession, withSession } from './layout';

test('after any opening and closing, the layout can be stored, shows no session twice and has a focused panel', () => {
  const step = fc.tuple(fc.constantFrom('show', 'beside', 'beside', 'close'), fc.constantFrom(...'abcdefghij'));
  fc.assert(
    fc.property(fc.array(step, { size: 'medium' }), (steps) => {
      let layout = DEFAULT_PREFERENCES.layout;
      for (const [verb, id] of steps) {
        layout = Layout.parse(
          verb === 'close' ? withoutSession(layout, id) : withSession(layout, id, verb === 'beside'),
        );
        expect(layout.panels.filter((panel) => panel === id)).toHaveLength(verb === 'close' ? 0 : 1);
        expect(layout.sizes).toHaveLength(layout.panels.length);
        expect(layout.panels.length > 0 ? layout.panels : [null]).toContain(verb === 'close' ? layout.focused : id);
      }
    }),
  );
});
