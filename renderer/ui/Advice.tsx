import type { ReactElement } from 'react';
import { revealInvisible } from '../../shared/lib/text';

/** A failure's message. Lines that it indents are commands to copy. */
export function Advice({ text }: { text: string }): ReactElement {
  const parts = revealInvisible(text).split(/\n((?: {2}[^\n-].*(?:\n|$))+)/);
  return (
    <div className="advice">
      {parts.map((part, index) =>
        index % 2 === 0 ? part && <p key={index}>{part}</p> : <pre key={index}>{part.replace(/^ {2}/gm, '')}</pre>,
      )}
    </div>
  );
}
