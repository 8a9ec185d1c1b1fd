import { useRef, type KeyboardEvent, type PointerEvent, type ReactElement } from 'react';
import { SIDEBAR_WIDTHS, type SidebarName } from '../../../shared/features/preferences/model';
import { resizeSidebar, saveSidebars, toggleSidebar, useSidebars } from './store';

const STEP = 16;

/** The handle on a sidebar's inner edge. The panels' dividers deal in shares, and a sidebar keeps its pixels. */
export function SidebarEdge({ name }: { name: SidebarName }): ReactElement {
  const width = useSidebars((all) => all[name].width);
  const drag = useRef<{ x: number; width: number }>(null);
  const { least, usual, most } = SIDEBAR_WIDTHS[name];
  const rightwards = name === 'rail' ? 1 : -1;
  // In a small window a sidebar is narrower than was asked.
  const drawnWidth = (edge: HTMLElement): number => edge.parentElement?.offsetWidth ?? width;

  function resizeTo(wanted: number): void {
    resizeSidebar(name, wanted);
    saveSidebars();
  }
  function onPointerDown(event: PointerEvent<HTMLElement>): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { x: event.clientX, width: drawnWidth(event.currentTarget) };
  }
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const now = drawnWidth(event.currentTarget);
    const step = STEP * rightwards;
    const wanted = { ArrowLeft: now - step, ArrowRight: now + step, Home: least, End: most }[event.key];
    if (wanted !== undefined) resizeTo(wanted);
    else if (event.key === 'Enter') toggleSidebar(name);
    else return;
    event.preventDefault();
  }

  return (
    <div
      className="sidebar-edge"
      role="separator"
      tabIndex={0}
      aria-label={`Resize the ${name}`}
      aria-orientation="vertical"
      aria-valuemin={least}
      aria-valuemax={most}
      aria-valuenow={width}
      // A drag leaves the keyboard where it is, and selects no text.
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={onPointerDown}
      onPointerMove={({ clientX }) =>
        drag.current && resizeSidebar(name, drag.current.width + (clientX - drag.current.x) * rightwards)
      }
      onLostPointerCapture={() => {
        drag.current = null;
        saveSidebars();
      }}
      onDoubleClick={() => resizeTo(usual)}
      onKeyDown={onKeyDown}
    />
  );
}
