import { expect, test } from 'vitest';
import { place } from './placement';

const laptop = { x: 0, y: 24, width: 1280, height: 776 };
const monitor = { x: -2560, y: 0, width: 2560, height: 1440 };
const onMonitor = { x: -2400, y: 100, width: 1000, height: 1200 };

test('a window returns to its place on a second display', () => {
  expect(place(onMonitor, [laptop, monitor], laptop)).toEqual(onMonitor);
});

test('when its display has gone, it is centred on the primary and cut to fit', () => {
  expect(place(onMonitor, [laptop], laptop)).toEqual({ x: 140, y: 24, width: 1000, height: 776 });
});

test('one that hangs over an edge moves into the display that shows most of it', () => {
  const over = { x: -200, y: -50, width: 1000, height: 600 };
  expect(place(over, [monitor, laptop], monitor)).toEqual({ ...over, x: 0, y: 24 });
});
