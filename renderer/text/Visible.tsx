import type { ReactNode } from 'react';
import { revealInvisible } from '../../shared/text';

/** An agent's text, with each character that would hide or reorder spelled out and marked. */
export function Visible({ text }: { text: string }): ReactNode {
  const revealed = revealInvisible(text);
  if (revealed === text) return text;
  return revealed.split(/(⟨U\+[0-9A-F]+⟩)/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark key={index} title="An invisible character">
        {part}
      </mark>
    ),
  );
}
