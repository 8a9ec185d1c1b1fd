import { useState, type DragEvent, type HTMLAttributes, type ReactElement } from 'react';
import type { Side } from './layout';
import { placePanel, useStage } from './store';

/** How much of a panel, from each edge, stands for that side. */
const EDGE = 0.3;

/** Lets an element be dragged onto a panel. */
export function dragsPanel(id: string): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      // Not as text, which a field would take.
      dataTransfer.setData('application/x-wheelhouse-panel', id);
      dataTransfer.effectAllowed = 'move';
      useStage.setState({ dragged: id });
    },
    onDragEnd: () => useStage.setState({ dragged: null }),
  };
}

function sideAt({ currentTarget, clientX, clientY }: DragEvent): Side {
  const box = currentTarget.getBoundingClientRect();
  const [x, y] = [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
  const distances: [Side, number][] = [
    ['left', x],
    ['right', 1 - x],
    ['above', y],
    ['below', 1 - y],
    ['instead', EDGE],
  ];
  return distances.reduce((nearest, each) => (each[1] < nearest[1] ? each : nearest))[0];
}

/** Covers a panel while another is dragged, and shows where that would go. */
export function DropTarget({ id }: { id: string }): ReactElement | null {
  const dragged = useStage((state) => state.dragged);
  const [side, setSide] = useState<Side>();
  if (dragged === null || dragged === id) return null;
  return (
    <div
      className="drop-target"
      data-side={side}
      onDragOver={(event) => {
        event.preventDefault();
        setSide(sideAt(event));
      }}
      onDragLeave={() => setSide(undefined)}
      onDrop={(event) => {
        event.preventDefault();
        setSide(undefined);
        placePanel(dragged, id, sideAt(event));
      }}
    />
  );
}
