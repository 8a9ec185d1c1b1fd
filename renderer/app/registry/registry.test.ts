import { Circle } from 'lucide-react';
import { expect, test } from 'vitest';
import { ACTION_IDS } from '../../../shared/features/preferences/actions';
import type { Feature, MenuItem } from './feature';
import { lookUp, menu, registerFeatures, registry } from './registry';

const action = { icon: Circle, run: () => undefined };
const withActions = (ids: string[]): Feature => ({ actions: Object.fromEntries(ids.map((id) => [id, action])) });
const base = withActions(ACTION_IDS);

test('the window does not start while a global action has no feature, or two', () => {
  expect(() => registerFeatures([withActions(ACTION_IDS.filter((id) => id !== 'history'))])).toThrow('“history”');
  expect(() => registerFeatures([base, withActions(['history'])])).toThrow('Two features register “history”');
});

test('a link to a page that no feature registers fails by name', () => {
  registerFeatures([base]);
  expect(() => lookUp(registry().pages, 'notes')).toThrow('No feature registers “notes”');
});

test('a menu follows the order of the features, but for items placed at an end', () => {
  const item = (label: string, place?: MenuItem['place']): MenuItem => ({ ...action, label, place });
  registerFeatures([
    base,
    { menus: { palette: () => [item('d', 'last'), item('b'), false] } },
    { menus: { palette: () => [item('c'), item('a', 'first')] } },
  ]);
  expect(menu('palette', null).map(({ label }) => label)).toEqual(['a', 'b', 'c', 'd']);
});
