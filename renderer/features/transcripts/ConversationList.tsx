import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { useCallback, useEffect, useLayoutEffect, useRef, type ReactElement, type ReactNode } from 'react';
import type { Item } from '../../../shared/features/transcripts/conversation';
import type { Transcript } from '../../entities';
import { Boundary, Button } from '../../ui';

const ROW_HEIGHT = 56;
const OVERSCAN = 8;
/** Within this distance of the end, the list stays there as it grows. */
const NEAR_END_PX = 40;
const FAR_FROM_END_PX = 400;

interface Props {
  transcript: Transcript & { items: Item[] };
  /** The offset of the item to bring into view. */
  target: number | undefined;
  /** Leaves an earlier part for the end. */
  showLatest: () => void;
  children: (item: Item, index: number) => ReactNode;
}

/** Draws only the items near the viewport, and fetches more as either end comes into view. */
export function ConversationList({ transcript, target, showLatest, children }: Props): ReactElement {
  const { items, isLive, load } = transcript;
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- The React Compiler is not used.
  const virtualizer = useVirtualizer({
    count: items.length,
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: OVERSCAN,
    paddingStart: 12,
    paddingEnd: 12,
    anchorTo: 'end',
    followOnAppend: isLive,
    scrollEndThreshold: NEAR_END_PX,
  });
  const rows = virtualizer.getVirtualItems();

  const shown = useRef<number | null | undefined>(null);
  useLayoutEffect(() => {
    if (shown.current === target || items.length === 0) return;
    const isFirst = shown.current === null;
    shown.current = target;
    if (target === undefined) return void (isFirst && virtualizer.scrollToEnd());
    virtualizer.scrollToIndex(
      Math.max(
        0,
        items.findLastIndex(({ offset }) => offset <= target),
      ),
      { align: 'center' },
    );
  }, [items, target, virtualizer]);

  const showsStart = items.length === 0 || rows[0]?.index === 0;
  const showsEnd = items.length === 0 || rows.at(-1)?.index === items.length - 1;
  // After each draw, since a page may bring nothing that shows.
  useEffect(() => {
    if (showsEnd) load('later');
    if (showsStart) load('earlier');
  });

  // A request or a longer message below takes room from the list, which should not hide the last words.
  useEffect(() => {
    let height = scroller.current?.clientHeight ?? 0;
    const resizes = new ResizeObserver(([change]) => {
      const { clientHeight = 0 } = change?.target ?? {};
      if (clientHeight < height && virtualizer.isAtEnd(NEAR_END_PX + height - clientHeight)) virtualizer.scrollToEnd();
      height = clientHeight;
    });
    if (scroller.current) resizes.observe(scroller.current);
    return () => resizes.disconnect();
  }, [virtualizer]);

  return (
    <>
      <div
        ref={scroller}
        className="conversation-list"
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {rows.map(({ key, index, start }) => {
            const item = items[index] as Item;
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                className="conversation-row"
                data-index={index}
                data-type={item.type}
                data-undone={item.undone}
                style={{ top: start }}
              >
                <Boundary name="This entry" resetKeys={[item]}>
                  {children(item, index)}
                </Boundary>
              </div>
            );
          })}
        </div>
      </div>
      {(!showsEnd || !isLive || !virtualizer.isAtEnd(FAR_FROM_END_PX)) && items.length > 0 && (
        <div className="to-latest">
          <Button run={() => (isLive ? virtualizer.scrollToEnd() : showLatest())}>
            <ArrowDown />
            Latest
          </Button>
        </div>
      )}
    </>
  );
}
