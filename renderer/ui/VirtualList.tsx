import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import {
  Fragment,
  useCallback,
  useEffect,
  useEffectEvent,
  useState,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
} from 'react';

const OVERSCAN = 10;

interface Props<Item> extends Omit<ComponentProps<'ul'>, 'children'> {
  items: Item[];
  keyOf: (item: Item) => string;
  /** An estimate in pixels. Each row is measured once it is drawn. */
  rowHeight: number | ((item: Item) => number);
  /** How many rows are drawn beyond each edge of the viewport. */
  overscan?: number;
  /** Each new object scrolls to the row with its key. */
  target?: { key: string };
  /** Told which row is at the top of the viewport. */
  onTopChange?: (key: string) => void;
  /** Called while the last item is drawn, to fetch more. */
  onEndReached?: () => unknown;
  children: (item: Item) => ReactNode;
}

/** The element itself and its ancestors, up to the first that scrolls. */
function pathToScroller(element: HTMLElement): HTMLElement[] {
  const scrolls = /auto|scroll/.test(getComputedStyle(element).overflowY);
  return scrolls || !element.parentElement ? [element] : [element, ...pathToScroller(element.parentElement)];
}

/** Draws only the rows near the viewport. It may scroll by itself, or share a scrolling ancestor with other lists. */
export function VirtualList<Item>(props: Props<Item>): ReactElement {
  const {
    items,
    keyOf,
    rowHeight,
    overscan = OVERSCAN,
    target,
    onTopChange,
    onEndReached,
    children,
    ...attributes
  } = props;
  const [position, setPosition] = useState<{ scroller: HTMLElement; top: number }>();
  const [focusedKey, setFocusedKey] = useState<string>();

  const followPosition = useCallback((list: HTMLUListElement) => {
    function measure(): void {
      const scroller = pathToScroller(list).at(-1) ?? list;
      const distance = list.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
      const top = scroller === list ? 0 : Math.round(distance + scroller.scrollTop);
      setPosition((last) => (last?.scroller === scroller && last.top === top ? last : { scroller, top }));
    }
    // The list moves when something above it changes height, which also resizes an ancestor.
    const resizes = new ResizeObserver(measure);
    for (const element of pathToScroller(list)) resizes.observe(element);
    measure();
    return () => resizes.disconnect();
  }, []);

  const keys = items.map(keyOf);
  const focused = keys.indexOf(focusedKey ?? '');
  // The focused row and its neighbours stay when they are scrolled away, so that Tab and the arrow keys still work.
  const pinned = focused < 0 ? [] : [focused - 1, focused, focused + 1].filter((index) => index in keys);
  const top = position?.top ?? 0;
  // eslint-disable-next-line react-hooks/incompatible-library -- The React Compiler is not used.
  const virtualizer = useVirtualizer({
    count: items.length,
    getItemKey: (index) => keys[index] ?? index,
    getScrollElement: () => position?.scroller ?? null,
    estimateSize: (index) => (typeof rowHeight === 'number' ? rowHeight : rowHeight(items[index] as Item)),
    scrollMargin: top,
    overscan,
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), ...pinned])].sort((a, b) => a - b),
  });
  const rows = virtualizer.getVirtualItems();
  const showsEnd = rows.at(-1)?.index === items.length - 1;
  useEffect(() => void (showsEnd && onEndReached?.()), [showsEnd, onEndReached]);

  const topKey = keys[rows.find(({ end }) => end > (virtualizer.scrollOffset ?? 0) + 1)?.index ?? -1];
  useEffect(() => void (topKey !== undefined && onTopChange?.(topKey)), [topKey, onTopChange]);
  const scrollTo = useEffectEvent(
    (key: string) => keys.includes(key) && virtualizer.scrollToIndex(keys.indexOf(key), { align: 'start' }),
  );
  useEffect(() => void (target && scrollTo(target.key)), [target]);

  const spacer = (height: number): ReactNode => height >= 1 && <li aria-hidden style={{ height }} />;
  return (
    <ul ref={followPosition} {...attributes}>
      {rows.map(({ index, key, start }, place) => (
        <Fragment key={key}>
          {spacer(start - (rows[place - 1]?.end ?? top))}
          <li
            ref={virtualizer.measureElement}
            className="virtual-row"
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            onFocus={() => setFocusedKey(keys[index])}
          >
            {children(items[index] as Item)}
          </li>
        </Fragment>
      ))}
      {spacer(top + virtualizer.getTotalSize() - (rows.at(-1)?.end ?? top))}
    </ul>
  );
}
