import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { IconButton } from '../buttons';
import { PART_ITEMS } from './cost';
import './text.css';

interface Props<Part> {
  parts: Part[];
  children: (part: Part) => ReactNode;
}

/** Draws one part at a time of something too large to draw whole. */
export function Parts<Part>({ parts, children }: Props<Part>): ReactElement {
  const [wanted, show] = useState(0);
  const last = parts.length - 1;
  const index = Math.min(wanted, last);
  const part = parts[index];
  return (
    <>
      {last > 0 && (
        <div className="parts">
          <span role="status">
            Part {index + 1} of {parts.length.toLocaleString()}
          </span>
          <IconButton label="First part" icon={ChevronFirst} run={() => show(0)} />
          <IconButton label="Previous part" icon={ChevronLeft} run={() => show(Math.max(index - 1, 0))} />
          <IconButton label="Next part" icon={ChevronRight} run={() => show(Math.min(index + 1, last))} />
          <IconButton label="Last part" icon={ChevronLast} run={() => show(last)} />
        </div>
      )}
      {part !== undefined &&
        (last > 0 ? (
          <div key={index} className="part" tabIndex={0}>
            {children(part)}
          </div>
        ) : (
          children(part)
        ))}
    </>
  );
}

/** As `Parts`, for a list of items that each cost something to draw. */
export function InParts<Item>({
  items,
  children,
}: {
  items: Item[];
  children: (item: Item, index: number) => ReactNode;
}): ReactElement {
  const starts = Array.from({ length: Math.ceil(items.length / PART_ITEMS) }, (_none, part) => part * PART_ITEMS);
  return (
    <Parts parts={starts}>
      {(start) => items.slice(start, start + PART_ITEMS).map((item, offset) => children(item, start + offset))}
    </Parts>
  );
}
