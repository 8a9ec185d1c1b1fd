import './text.css';
import { lazy, type ReactElement, Suspense } from 'react';
import { revealInvisible } from '../../shared/text';
import { Foldable } from './Foldable';
import { Visible } from './Visible';

const MAX_HIGHLIGHTED_LENGTH = 10_000;

// Loaded when first needed, so that it does not slow the start.
const Highlighter = lazy(() => import('./Highlighter'));

interface Props {
  text: string;
  /** A language's name, or a file's extension. */
  language?: string;
}

export function Highlighted({ text, language }: Props): ReactElement {
  if (!language || text.length > MAX_HIGHLIGHTED_LENGTH || revealInvisible(text) !== text)
    return <Visible text={text} />;
  return (
    <Suspense fallback={text}>
      <Highlighter text={text} language={language} />
    </Suspense>
  );
}

export function CodeBlock({ text, language }: Props): ReactElement {
  return (
    <Foldable lineCount={text.split('\n').length}>
      {() => (
        <pre>
          <code>
            <Highlighted text={text} language={language} />
          </code>
        </pre>
      )}
    </Foldable>
  );
}
