import './text.css';
import { lazy, type ReactElement, Suspense } from 'react';
import { revealInvisible } from '../../shared/text';

// Past this, parsing would freeze the window.
const MAX_PARSED_LENGTH = 50_000;

const Renderer = lazy(() => import('./MarkdownRenderer'));

/** An agent's Markdown. HTML in it shows as text. */
export function Markdown({ text }: { text: string }): ReactElement {
  const revealed = revealInvisible(text.replaceAll('\r\n', '\n'));
  const plain = <p className="plain">{revealed}</p>;
  return (
    <div className="markdown">
      {text.length > MAX_PARSED_LENGTH ? (
        plain
      ) : (
        <Suspense fallback={plain}>
          <Renderer text={revealed} />
        </Suspense>
      )}
    </div>
  );
}
