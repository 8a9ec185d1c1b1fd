import { lazy, memo, Suspense, type ReactElement } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { revealInvisible } from '../../../shared/lib/text';
import { Foldable } from './Foldable';
import { Parts } from './Parts';
import { Visible } from './Visible';
import { textParts } from './cost';
import './text.css';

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
    <ErrorBoundary fallback={<>{text}</>} resetKeys={[text]}>
      <Suspense fallback={text}>
        <Highlighter text={text} language={language} />
      </Suspense>
    </ErrorBoundary>
  );
}

export const CodeBlock = memo(function CodeBlock({ text, language }: Props): ReactElement {
  const parts = textParts(text);
  const draw = (part: string): ReactElement => (
    <pre>
      <code>
        <Highlighted text={part} language={language} />
      </code>
    </pre>
  );
  return (
    <Foldable lineCount={text.split('\n').length} hasMore={parts.length > 1}>
      {(unfolded) => (unfolded ? <Parts parts={parts}>{draw}</Parts> : draw(parts[0] ?? ''))}
    </Foldable>
  );
});
