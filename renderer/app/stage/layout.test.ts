import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_PREFERENCES, Layout } from '../../../shared/features/preferences/model';
import { columnsOf, withoutPanel, withPanel, withPanelAt, type Side } from './layout';

const SIDES: Side[] = ['left', 'right', 'above', 'below', 'instead'];

test('after any opening, moving and closing, the layout can be stored, shows no session twice and has a focused panel', () => {
  const verbs = fc.constantFrom('show', 'beside', 'beside', 'close', ...SIDES);
  const step = fc.tuple(verbs, fc.constantFrom(...'abcdefghij'), fc.nat());
  fc.assert(
    fc.property(fc.array(step, { size: 'medium' }), (steps) => {
      let layout = DEFAULT_PREFERENCES.layout;
      for (const [verb, id, choice] of steps) {
        const before = layout.panels;
        const target = before[choice % before.length];
        const side = SIDES.find((each) => each === verb);
        if (verb === 'close') layout = withoutPanel(layout, id);
        else
          layout =
            side && target
              ? withPanelAt(layout, id, target, side)
              : withPanel(layout, id, verb === 'beside', choice % 2000);
        expect(Layout.parse(layout).panels.filter((panel) => panel === id)).toHaveLength(verb === 'close' ? 0 : 1);
        if (verb !== 'close' && before.includes(id)) expect(layout.panels.toSorted()).toEqual(before.toSorted());
        expect(layout.sizes).toHaveLength(columnsOf(layout).length);
        expect(layout.heights).toHaveLength(layout.panels.length);
        expect(layout.panels.length > 0 ? layout.panels : [null]).toContain(layout.focused);
      }
    }),
  );
});

test('a layout stored without stacks has a column for each panel', () => {
  const stored = Layout.parse({ panels: ['a', 'b'], sizes: [30, 70], focused: 'a' });
  expect(withPanelAt(stored, 'c', 'b', 'above')).toMatchObject({
    panels: ['a', 'c', 'b'],
    stacks: [1, 2],
    sizes: [30, 70],
  });
});

test('sessions opened beside each other fill the columns that fit, and then stack evenly', () => {
  const opened = (width: number) =>
    columnsOf([...'abcde'].reduce((layout, id) => withPanel(layout, id, true, width), DEFAULT_PREFERENCES.layout));
  expect(opened(1200)).toEqual([['a'], ['b'], ['c'], ['d'], ['e']]);
  expect(opened(500)).toEqual([
    ['a', 'd'],
    ['b', 'c', 'e'],
  ]);
});
