import { useState, type ReactElement } from 'react';
import { revealInvisible } from '../../../shared/lib/text';
import './approvals.css';

/** The reason follows the rules, but keeps the room that it first took, so that no button moves. */
export function WhyAsked({ reason }: { reason: string | undefined }): ReactElement | null {
  const [first] = useState(reason);
  if (first === undefined) return null;
  const text = revealInvisible(reason ?? first);
  // A new function at each render, so that it runs for each reason.
  const endWithEllipsis = (line: HTMLElement | null): void => {
    if (!line) return;
    const lines = Math.round(line.clientHeight / parseFloat(getComputedStyle(line).lineHeight));
    line.style.webkitLineClamp = reason === first ? '3' : String(lines);
  };
  return (
    <p className="card-note why-asked" data-room={revealInvisible(first)} title={text}>
      <span ref={endWithEllipsis}>{text}</span>
    </p>
  );
}
