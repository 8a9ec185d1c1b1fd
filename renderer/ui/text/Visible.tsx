import { memo, type ReactNode } from 'react';
import { revealInvisible } from '../../../shared/lib/text';
import { PART_LENGTH, startOf } from './cost';
import './text.css';

const MAX_MARKS = 200;

function marked(text: string): ReactNode {
  const revealed = revealInvisible(text);
  if (revealed === text) return text;
  const parts = revealed.split(/((?:⟨U\+[0-9A-F]+⟩)+)/);
  if (parts.length > 2 * MAX_MARKS) return revealed;
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark key={index} title="An invisible character">
        {part}
      </mark>
    ),
  );
}

/** An agent's text, with each character that would hide or reorder spelled out. It says where it cuts a huge one. */
export const Visible = memo(function Visible({ text }: { text: string }): ReactNode {
  const start = startOf(text, PART_LENGTH);
  const left = text.length - start.length;
  return (
    <>
      {marked(start)}
      {left > 0 && <mark>… and {left.toLocaleString()} more characters</mark>}
    </>
  );
});
